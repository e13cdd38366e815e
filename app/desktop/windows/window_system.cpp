#include "desktop/window_system.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace gridlens::desktop {

void choose_window_system() { glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_WIN32); }

std::string display_name() { return "of this session"; }

// Windows would put a large window partly off the screen, or under the taskbar.
GLFWwindow* create_window(int width, int height, bool visible, bool fitted) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);  // It then grows with its text on a denser monitor.
    GLFWwindow* window = glfwCreateWindow(width, height, "gridlens", nullptr, nullptr);
    if (!window) return nullptr;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        int x = 0, y = 0, room_x = 0, room_y = 0, left = 0, top = 0, right = 0, bottom = 0;
        glfwGetMonitorWorkarea(monitor, &x, &y, &room_x, &room_y);
        glfwSetWindowPos(window, x + room_x / 4, y + room_y / 4);  // The frame's size depends on the monitor.
        glfwGetWindowFrameSize(window, &left, &top, &right, &bottom);
        room_x -= left + right;
        room_y -= top + bottom;
        if (fitted) {
            width = std::min(width, room_x);
            height = std::min(height, room_y);
        }
        glfwSetWindowSize(window, width, height);
        glfwSetWindowPos(window, x + left + std::max(room_x - width, 0) / 2,
                         y + top + std::max(room_y - height, 0) / 2);
    }
    if (visible) glfwShowWindow(window);
    return window;
}

std::string interop_advice() {
    return "OpenGL is not on the NVIDIA GPU; on a laptop with two GPUs, give gridlens.exe \"High performance\" in "
           "Settings, System, Display, Graphics";
}

}  // namespace gridlens::desktop
