#pragma once

#include <array>
#include <optional>

struct GLFWwindow;

namespace gridlens::desktop {

/// Has a window fill its monitor, and gives it its place and size back.
class FullScreen {
public:
    void set(GLFWwindow* window, bool on);
    /// Its width and height as an ordinary window.
    [[nodiscard]] std::array<int, 2> own_size(GLFWwindow* window) const;

private:
    std::optional<std::array<int, 4>> windowed_;  ///< Its place and size, while it fills the screen.
};

}  // namespace gridlens::desktop
