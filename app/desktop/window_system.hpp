#pragma once

#include <string>

struct GLFWwindow;

// Where the desktops differ; linux/ and windows/ define it.
namespace gridlens::desktop {

/// Call before glfwInit.
void choose_window_system();

/// For messages. Throws an Error that says what to do where there is no display to try.
[[nodiscard]] std::string display_name();

/// With the hints given so far, and this size in GLFW's units. One that is `fitted` may be made smaller to suit the
/// screen. Null where there is no such OpenGL.
[[nodiscard]] GLFWwindow* create_window(int width, int height, bool visible, bool fitted);

/// What to do where OpenGL does not run on the GPU that CUDA uses.
[[nodiscard]] std::string interop_advice();

}  // namespace gridlens::desktop
