#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/issue_model.hpp"
#include "query/pick.hpp"
#include "query/views.hpp"
#include "render/colouring.hpp"
#include "render/cube_map.hpp"
#include "setup/setup.hpp"

namespace gridlens {

/// By render::CubeSubject.
inline constexpr auto cube_names = std::to_array<std::string_view>({"blocks", "all threads", "one block", "elements"});

/// What a lesson puts on the screen at one moment.
struct Stage {
    Setup setup;
    bool opened = false;  ///< Until then the set-up has no source of its own.
    std::vector<std::string> views{"Data"};
    Colouring colouring = Colouring::block;
    render::CubeSubject cubes = render::CubeSubject::threads;
    IssuePattern pattern;
    std::vector<Setup> rivals;  ///< For the Compare view; each takes the data and the device of `setup`.

    /// What lasts for one step only.
    struct Moment {
        std::optional<Setup> beside;
        std::optional<Pick> selected;
        std::string code_from, code_to, line;           ///< Text by which lines of the source are found.
        std::optional<Dim3> zoom;                       ///< The Data view's cells, from its top left corner.
        std::optional<float> at;                        ///< The playhead's share of the launch.
        std::optional<std::uint32_t> phase, line_step;  ///< Of the block, from 1.
        std::string cell, variable;                     ///< What the Block place picks, and colours by.
        std::uint32_t slice = 0;
        bool play = false, before = false, all_buffers = false;
    } moment;

    [[nodiscard]] bool inside_block() const { return std::ranges::any_of(views, looks_inside_block); }
};

/// Applies one of a lesson's "> key value" lines. `earlier` was on the screen before, and files are sought in `folder`.
/// Throws an Error for a key or a value that cannot be.
void apply_setting(Stage& stage, std::string_view key, std::string_view value, const Stage& earlier,
                   const std::filesystem::path& folder);

/// Lines of a source, counted from 1.
struct LineRange {
    int first = 0, last = 0;
};

/// From the first line that holds `from` to the next that holds `to`, with the closing braces that follow and
/// belong to it. Throws an Error where there is none.
[[nodiscard]] LineRange find_lines(std::string_view source, std::string_view from, std::string_view to = {});

}  // namespace gridlens
