#include "analysis/trace_replay.hpp"

#include <algorithm>

#include "analysis/check.hpp"
#include "ptx/names.hpp"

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

void apply_stores(const BlockTrace& trace, const TracedStep& step, BlockState& state) {
    for (const TracedAccess& access : trace.accesses_of(step)) {
        if (!access.shared() || access.kind == Fault::Access::load) continue;
        for_each_lane(access.active, [&](std::uint32_t lane) {
            std::ranges::copy(trace.value(access, lane), &state.shared[access.offsets[lane]]);
            std::fill_n(state.written.begin() + access.offsets[lane], access.size, true);
        });
    }
}

}  // namespace

BlockState state_after(const BlockTrace& trace, std::size_t step) {
    BlockState state{.shared = std::vector<std::byte>(trace.shared.bytes),
                     .written = std::vector<bool>(trace.shared.bytes)};
    const std::uint32_t threads = trace.job->launch.threads_per_block();
    for (std::uint32_t first = 0; first < threads; first += warp_size) {
        const LaneMask lanes = UINT32_MAX >> (warp_size - std::min(warp_size, threads - first));
        state.warps.push_back({.existing = lanes, .live = lanes});
    }
    std::uint32_t released = 0;
    for (const TracedStep& each : std::span(trace.steps).first(step + 1)) {
        for_each_lane(std::exchange(released, each.released),
                      [&](std::uint32_t warp) { state.warps[warp].waiting = 0; });
        WarpState& warp = state.warps[each.warp];
        warp.line = each.line;
        warp.live &= ~each.exited;
        warp.waiting = (warp.waiting & ~each.active) | each.arrived;
        apply_stores(trace, each, state);
    }
    return state;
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

std::optional<Scalar> shared_scalar(const BlockTrace& trace, const SharedTypes& types, std::uint32_t offset) {
    for (const emulator::SharedVariable& variable : trace.shared.variables) {
        if (offset - variable.offset >= variable.size) continue;
        if (const auto type = types.find(ptx::source_name(variable.name)); type != types.end())
            return type->second.scalar;
    }
    return std::nullopt;
}

}  // namespace gridlens::analysis
