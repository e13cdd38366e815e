#pragma once

#include <filesystem>
#include <string>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"
#include "render/colouring.hpp"

namespace gridlens::render {

struct ExportOptions {
    std::string buffer;  ///< Empty for Capture::main_buffer; a kernel with no buffer gets the Threads view.
    Colouring colouring = Colouring::block;
    Dim3 size{1280, 800};  ///< In pixels.
};

/// Draws a capture with its legend and a caption that says measured or modelled. Needs no display.
/// Throws an Error for an unknown buffer, a size that cannot be drawn, or a machine without OpenGL.
void export_png(const std::filesystem::path& path, const Capture& capture, const Analysis& analysis,
                const ExportOptions& options);

/// For `gridlens doctor`: what a context with no display offers. Throws an Error where there is none.
struct GraphicsInfo {
    std::string renderer, version;
    bool interop = false;  ///< CUDA can write into this context's buffers.
};
[[nodiscard]] GraphicsInfo graphics_info();

}  // namespace gridlens::render
