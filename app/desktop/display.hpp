#pragma once

#include <functional>
#include <string>

namespace gridlens::desktop {

/// Connects to the display, and has the next window ask for the OpenGL that gridlens needs. False without a display.
[[nodiscard]] bool start_glfw();

/// Opens a hidden window, calls `with_context` while its OpenGL context is current, and returns the display's name.
/// Throws an Error that says what to do where no window opens.
[[nodiscard]] std::string try_display(const std::function<void()>& with_context);

}  // namespace gridlens::desktop
