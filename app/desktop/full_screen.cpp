#include "desktop/full_screen.hpp"

#include <GLFW/glfw3.h>

#include <span>

namespace gridlens::desktop {
namespace {

/// The monitor that holds the middle of the window; Wayland does not say, and gets the primary one.
GLFWmonitor* monitor_under(int x, int y) {
    int count = 0;
    GLFWmonitor** const monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
        int left = 0, top = 0;
        glfwGetMonitorPos(monitor, &left, &top);
        const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
        if (x >= left && y >= top && x < left + mode.width && y < top + mode.height) return monitor;
    }
    return glfwGetPrimaryMonitor();
}

}  // namespace

void FullScreen::set(GLFWwindow* window, bool on) {
    if (on == windowed_.has_value()) return;
    if (windowed_) {
        const auto [x, y, width, height] = *windowed_;
        windowed_.reset();
        return glfwSetWindowMonitor(window, nullptr, x, y, width, height, GLFW_DONT_CARE);
    }
    auto& [x, y, width, height] = windowed_.emplace();
    glfwGetWindowPos(window, &x, &y);
    glfwGetWindowSize(window, &width, &height);
    if (GLFWmonitor* monitor = monitor_under(x + width / 2, y + height / 2)) {
        const GLFWvidmode mode = *glfwGetVideoMode(monitor);
        glfwSetWindowMonitor(window, monitor, 0, 0, mode.width, mode.height, mode.refreshRate);
    }
}

std::array<int, 2> FullScreen::own_size(GLFWwindow* window) const {
    if (windowed_) return {(*windowed_)[2], (*windowed_)[3]};
    int width = 0, height = 0;
    glfwGetWindowSize(window, &width, &height);
    return {width, height};
}

}  // namespace gridlens::desktop
