#pragma once

#include <optional>

#include "analysis/trace_replay.hpp"
#include "render/pen.hpp"

// The parts of the Warp view.
namespace gridlens::ui {

/// One step of a trace, and one of its accesses if it has any.
struct Moment {
    const analysis::BlockTrace& trace;
    const analysis::TracedStep& step;
    const analysis::TracedAccess* access;
    const analysis::BlockState& state;
    const analysis::Places& places;
    const analysis::SharedTypes& shared_types;
    std::optional<std::uint32_t> selected_lane;
};

/// The step's line among its neighbours, in as much of the top of `rect` as the lanes can spare.
void draw_line_in_source(render::Rect& rect, const Moment& moment);

/// The warp's lanes, joined to the sectors or banks that they use. Returns a lane that was clicked.
std::optional<std::uint32_t> draw_lanes(render::Rect rect, const Moment& moment);

/// Where each warp of the block is. Returns one that was clicked.
std::optional<std::uint32_t> draw_warps(render::Rect rect, const Moment& moment);

/// A word to a cell and a bank to a column. `follow` scrolls to the access.
void draw_shared_memory(render::Rect rect, const Moment& moment, bool follow);

/// "reads in", "writes shared tile".
[[nodiscard]] std::string access_words(const Moment& moment, const analysis::TracedAccess& access);

}  // namespace gridlens::ui
