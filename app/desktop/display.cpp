#include "desktop/display.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <memory>

#include "core/error.hpp"
#include "core/system.hpp"

namespace gridlens::desktop {

bool start_glfw() {
    // Trying Wayland where there is none prints an error.
    if (environment_variable("WAYLAND_DISPLAY").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (!glfwInit()) return false;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    return true;
}

std::string try_display(const std::function<void()>& with_context) {
    const std::string x11 = environment_variable("DISPLAY"), wayland = environment_variable("WAYLAND_DISPLAY");
    if (x11.empty() && wayland.empty())
        throw Error("neither DISPLAY nor WAYLAND_DISPLAY is set; start gridlens from a desktop, or log in with ssh -X");
    std::string name = wayland.empty() ? x11 : wayland;
    if (!start_glfw())
        throw Error(
            fmt::format("the display {} does not answer; start gridlens from a desktop, or log in again", name));
    const std::shared_ptr<void> terminate(nullptr, [](void*) { glfwTerminate(); });
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(64, 64, "gridlens", nullptr, nullptr);
    if (!window)
        throw Error(fmt::format("the display {} has no OpenGL 3.3; update the graphics driver, or install Mesa", name));
    glfwMakeContextCurrent(window);
    with_context();
    return name;
}

}  // namespace gridlens::desktop
