#include "desktop/window_system.hpp"

#include <GLFW/glfw3.h>

#include "core/error.hpp"
#include "core/system.hpp"

namespace gridlens::desktop {

// Trying Wayland where there is none prints an error.
void choose_window_system() {
    if (environment_variable("WAYLAND_DISPLAY").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
}

std::string display_name() {
    const std::string x11 = environment_variable("DISPLAY"), wayland = environment_variable("WAYLAND_DISPLAY");
    if (x11.empty() && wayland.empty())
        throw Error("neither DISPLAY nor WAYLAND_DISPLAY is set; start gridlens from a desktop, or log in with ssh -X");
    return wayland.empty() ? x11 : wayland;
}

// The window manager places it.
GLFWwindow* create_window(int width, int height, bool visible, bool /*fitted*/) {
    glfwWindowHint(GLFW_VISIBLE, visible);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gridlens");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gridlens");
    return glfwCreateWindow(width, height, "gridlens", nullptr, nullptr);
}

std::string interop_advice() {
    return "OpenGL is not on the NVIDIA GPU, or this is WSL2; on a laptop with two GPUs, set "
           "__NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia";
}

}  // namespace gridlens::desktop
