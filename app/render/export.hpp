#pragma once

#include <string>

namespace gridlens::render {

/// For `gridlens doctor`: what a context with no display offers. Throws an Error where there is none.
struct GraphicsInfo {
    std::string renderer, version;
    bool interop = false;  ///< CUDA can write into this context's buffers.
};
[[nodiscard]] GraphicsInfo graphics_info();

}  // namespace gridlens::render
