#include "analysis/trace/replay.hpp"

#include <algorithm>

#include "analysis/check.hpp"

namespace gridlens::analysis {
namespace {

bool is_stop(const BlockTrace& trace, const TracedStep& step, Stop stop) {
    switch (stop) {
        case Stop::barrier: return step.arrived != 0;
        case Stop::divergence: return step.parted != 0;
        case Stop::conflict: return std::ranges::any_of(trace.accesses_of(step), &TracedAccess::conflicts);
        default: return true;
    }
}

}  // namespace

std::vector<WarpState> warps_after(const BlockTrace& trace, std::size_t step) {
    std::vector<WarpState> warps;
    const std::uint32_t threads = trace.job->launch.threads_per_block();
    for (std::uint32_t first = 0; first < threads; first += warp_size) {
        const LaneMask lanes = UINT32_MAX >> (warp_size - std::min(warp_size, threads - first));
        warps.push_back({.existing = lanes, .live = lanes});
    }
    std::uint32_t released = 0;
    for (const TracedStep& each : std::span(trace.steps).first(step + 1)) {
        for_each_lane(std::exchange(released, each.released), [&](std::uint32_t warp) { warps[warp].waiting = 0; });
        WarpState& warp = warps[each.warp];
        warp.line = each.line;
        warp.live &= ~each.exited;
        warp.waiting = (warp.waiting & ~each.active) | each.arrived;
    }
    return warps;
}

std::size_t phase_of(const BlockTrace& trace, std::size_t step) {
    return std::ranges::lower_bound(trace.phases, step, {}, &Phase::last_step) - trace.phases.begin();
}

Span span_of_phase(const BlockTrace& trace, std::size_t phase) {
    const std::size_t last = trace.phases[phase].last_step;
    return {phase == 0 ? 0 : std::min<std::size_t>(trace.phases[phase - 1].last_step + 1, last), last};
}

Span turn_around(const BlockTrace& trace, std::size_t step) {
    const Span phase = span_of_phase(trace, phase_of(trace, step));
    Span turn{step, step};
    while (turn.first > phase.first && trace.steps[turn.first - 1].warp == trace.steps[step].warp) --turn.first;
    while (turn.last < phase.last && trace.steps[turn.last + 1].warp == trace.steps[step].warp) ++turn.last;
    return turn;
}

std::uint32_t accesses_through(const BlockTrace& trace, std::size_t step) {
    return trace.steps[step].first_access + trace.steps[step].accesses;
}

std::vector<LaneMask> writers_in(const BlockTrace& trace, Span span) {
    std::vector<LaneMask> lanes(trace.job->launch.warps_per_block());
    for (std::uint32_t i = trace.steps[span.first].first_access; i < accesses_through(trace, span.last); ++i) {
        const TracedAccess& access = trace.accesses[i];
        if (access.kind != Fault::Access::load) lanes[trace.steps[access.step].warp] |= access.active;
    }
    return lanes;
}

std::optional<std::size_t> find_stop(const BlockTrace& trace, std::size_t from, bool forward, Stop stop,
                                     std::optional<std::uint32_t> warp) {
    // Going back past the first step wraps round, and so ends the search too.
    for (std::size_t at = from; (at = forward ? at + 1 : at - 1) < trace.steps.size();) {
        const TracedStep& step = trace.steps[at];
        if ((!warp || step.warp == warp) && is_stop(trace, step, stop)) return at;
    }
    return std::nullopt;
}

std::size_t step_showing(const BlockTrace& trace, std::uint32_t warp, LaneMask lanes, int line) {
    const auto merit = [&](const TracedStep& step) {
        if (step.warp != warp) return 0;
        if ((step.active & lanes) == 0) return 1;
        if (step.line != line) return step.accesses > 0 ? 3 : 2;
        return step.parted != 0 || is_stop(trace, step, Stop::conflict) ? 5 : 4;
    };
    return std::ranges::max_element(trace.steps, {}, merit) - trace.steps.begin();
}

std::vector<Touched> touched_by(const BlockTrace& trace, std::uint32_t thread) {
    const std::uint32_t lane = thread % warp_size;
    std::map<std::pair<bool, std::uint32_t>, std::vector<std::int64_t>> found;
    for (const TracedStep& step : trace.steps) {
        if (step.warp != thread / warp_size) continue;
        for (const TracedAccess& access : trace.accesses_of(step)) {
            if (access.shared() || (access.active >> lane & 1) == 0) continue;
            const Allocation& buffer = trace.job->allocations[access.allocation];
            for (std::uint32_t byte = 0; byte < access.size && !buffer.internal;
                 byte += size_of(buffer.layout.scalar)) {
                const auto element = static_cast<std::int64_t>(buffer.layout.element_at(access.offsets[lane] + byte));
                if (access.kind != Fault::Access::store) found[{false, access.allocation}].push_back(element);
                if (access.kind != Fault::Access::load) found[{true, access.allocation}].push_back(element);
            }
        }
    }
    std::vector<Touched> touched;
    for (auto& [key, elements] : found) {
        std::ranges::sort(elements);
        elements.erase(std::ranges::unique(elements).begin(), elements.end());
        touched.push_back({key.second, key.first, std::move(elements)});
    }
    return touched;
}

std::optional<std::size_t> step_of(const BlockTrace& trace, const Finding::Access& access, std::optional<Spot> spot) {
    const Launch& launch = trace.job->launch;
    if (launch.grid.linear(access.block) != trace.block.value) return std::nullopt;
    const std::uint32_t thread = launch.block.linear(access.thread), lane = thread % warp_size;
    for (const TracedAccess& each : trace.accesses) {
        const TracedStep& step = trace.steps[each.step];
        if (step.warp != thread / warp_size || step.line != access.line || (each.active >> lane & 1) == 0) continue;
        if (each.kind == (access.writes ? Fault::Access::load : Fault::Access::store)) continue;
        bool reaches = !spot;
        trace.for_each_spot(each, lane, [&](Spot reached) { reaches |= reached == spot; });
        if (reaches) return each.step;
    }
    return std::nullopt;
}

}  // namespace gridlens::analysis
