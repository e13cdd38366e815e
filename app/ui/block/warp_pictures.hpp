#pragma once

#include "analysis/trace/values.hpp"
#include "render/pen.hpp"

// The parts of the Warp view.
namespace gridlens::ui {

/// One step of a trace, and one of its accesses if it has any.
struct Moment {
    const analysis::BlockTrace& trace;
    const analysis::TracedStep& step;
    const analysis::TracedAccess* access;
    std::span<const analysis::WarpState> warps;
    std::optional<std::uint32_t> selected_lane;
};

/// The warp's lanes, joined to the sectors or banks that they use. Returns a lane that was clicked.
std::optional<std::uint32_t> draw_lanes(render::Rect rect, const Moment& moment);

/// Where each warp of the block is. Returns one that was clicked.
std::optional<std::uint32_t> draw_warps(render::Rect rect, const Moment& moment);

/// "reads in", "writes tile".
[[nodiscard]] std::string access_words(const Moment& moment, const analysis::TracedAccess& access);

}  // namespace gridlens::ui
