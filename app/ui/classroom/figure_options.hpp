#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "query/pick.hpp"
#include "render/colouring.hpp"
#include "ui/shell/look.hpp"
#include "workspace/workspace.hpp"

// Pictures and animations of the views, for slides.
namespace gridlens::ui {

struct FigureOptions {
    std::vector<std::string> views;  ///< One, or an upper and a lower. With none, the data or else the threads.
    Dim3 size{1280, 800};            ///< In pixels.
    Look look = Look::dark;
    std::string title;  ///< In place of the kernel's and the buffer's names.
};

/// What the window would take from its own state.
struct FigureContents {
    Colouring colouring = Colouring::block;
    std::optional<Pick> selected;
    std::optional<float> at;  ///< The playhead's share of the launch.
    std::shared_ptr<const ProgramRecord> program;
};

/// Writes a PNG, a GIF of the playback or both, with the current OpenGL context; an empty path is left out. Throws an
/// Error for a size that cannot be drawn.
void export_figures(const Run& run, const FigureContents& contents, const FigureOptions& options,
                    const std::filesystem::path& png, const std::filesystem::path& gif);

}  // namespace gridlens::ui
