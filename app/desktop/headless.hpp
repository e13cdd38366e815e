#pragma once

#include <string>

namespace gridlens::desktop {

/// An OpenGL 3.3 context with no window to be seen, current on this thread while it lives. On Linux it comes from EGL,
/// and needs no display.
class HeadlessContext {
public:
    /// Takes the first device that works. Throws an Error where none does.
    HeadlessContext();
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

private:
    [[maybe_unused]] void* display_ = nullptr;  ///< Windows needs none.
    void* context_ = nullptr;
};

/// For `gridlens doctor`: what the current context offers.
struct GraphicsInfo {
    std::string renderer, version;
};
[[nodiscard]] GraphicsInfo graphics_info();

}  // namespace gridlens::desktop
