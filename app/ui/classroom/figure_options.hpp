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

    bool operator==(const FigureOptions&) const = default;
};

/// What the window would take from its own state.
struct FigureContents {
    Colouring colouring = Colouring::block;
    std::optional<Pick> selected;
    std::optional<float> at;  ///< The playhead's share of the launch, or of the block's phases.
    std::shared_ptr<const ProgramRecord> program;
};

/// An empty path is left out.
struct FigureFiles {
    std::filesystem::path png, svg, gif;  ///< The last is of the playback.
};

/// Needs a current OpenGL context. Throws an Error for a size that cannot be drawn.
void export_figures(const Run& run, const FigureContents& contents, const FigureOptions& options,
                    const FigureFiles& files);

}  // namespace gridlens::ui
