#pragma once

#include <GLFW/glfw3.h>

#include "core/system.hpp"

namespace gridlens::desktop {

/// Connects to the display, and has the next window ask for the OpenGL that gridlens needs. False without a display.
[[nodiscard]] inline bool start_glfw() {
    // Trying Wayland where there is none prints an error.
    if (environment_variable("WAYLAND_DISPLAY").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (!glfwInit()) return false;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    return true;
}

}  // namespace gridlens::desktop
