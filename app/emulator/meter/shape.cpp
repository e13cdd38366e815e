#include "emulator/meter/shape.hpp"

#include <algorithm>

namespace gridlens::emulator {
namespace {

/// Where each lane of a wide access has the address of its neighbour, or of the next but one, half the passes do.
bool is_paired(const Row<u32>& offsets, LaneMask active) {
    return std::ranges::any_of(std::array{1U, 2U}, [&](u32 apart) {
        const auto differs = [&](u32 lane) {
            return has_lane(active, lane ^ apart) && offsets[lane] != offsets[lane ^ apart];
        };
        return (active & lanes_where(differs)) == 0;
    });
}

/// Whether the lanes of each run lie `step` bytes apart.
bool runs_step_by(const Row<u32>& offsets, u32 step) {
    u32 errors = 0;
    for (u32 run = 0; run < warp_size && errors == 0; run += run_lanes) {
        for (u32 i = 0; i < run_lanes; ++i) errors |= offsets[run + i] - offsets[run] - i * step;
    }
    return errors == 0;
}

}  // namespace

void Shape::learn(const AccessForm& form, const Row<u32>& offsets, LaneMask active, ptx::Space where) {
    ++generation;
    lanes = active;
    first = first_lane(active);
    space = where;
    const u32 origin = offsets[first];
    u32 lowest = origin, highest = origin, low_bits = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const u32 step = (offsets[lane] - origin) & -static_cast<u32>((active & lane_bit[lane]) != 0);
        steps[lane] = step;
        low_bits |= step;
        lowest = std::min(lowest, origin + step);
        highest = std::max(highest, origin + step);
    }
    below = origin - lowest;
    above = highest - origin;
    is_sectorwise = low_bits % sector_bytes == 0;
    runs = active != all_lanes                ? Runs::scattered
           : runs_step_by(offsets, form.size) ? Runs::consecutive
           : runs_step_by(offsets, 0)         ? Runs::same
                                              : Runs::scattered;
    if (space == ptx::Space::global) {
        if (form.kind == Fault::Access::load) passes = bank_passes(offsets.data(), active, form.size);
        find_spans(form.size);
    } else if (space == ptx::Space::shared) {
        cost_shared(form, offsets);
    } else if (lowest == highest) {
        places = 1;
    } else {
        const LaneWords repeats_of = repeats_below(offsets, active);
        places = std::popcount(active & lanes_where([&](u32 lane) { return repeats_of[lane] == 0; }));
    }
}

void Shape::cost_shared(const AccessForm& form, const Row<u32>& offsets) {
    if (form.kind == Fault::Access::atomic && !form.plan.is_counting && !form.plan.is_pooled) {
        std::array<u32, banks> in_bank{};
        for_each_lane(lanes, [&](u32 lane) { ++in_bank[offsets[lane] / bank_bytes % banks]; });
        most_at_one = std::ranges::max(in_bank);
        // A float is added by a loop of a load and a compare-and-swap.
        passes.cost = passes.fewest = most_at_one * (form.plan.is_real ? 3 : 1);
        return;
    }
    const u32 size = form.size * form.plan.joined;
    const bool is_halved = size > bank_bytes && is_paired(offsets, lanes);
    passes = size == 0 ? AccessCost{} : bank_passes(offsets.data(), lanes, is_halved ? size / 2 : size);
}

void Shape::find_spans(u32 size) {
    span_count_ = 0;
    const auto add = [&](u32 step) {
        if (span_count_ == 0 || step + size - 1 - spans_[span_count_ - 1].last >= size + sector_bytes)
            spans_[span_count_++].first = step;
        spans_[span_count_ - 1].last = step + size - 1;
    };
    // Lanes that are scattered far and wide seldom share a line, so they are not worth sorting.
    const LaneMask near = lanes & lanes_where([&](u32 lane) { return steps[lane] < line_bytes; });
    if (below + above > 8 * warp_size * line_bytes && std::has_single_bit(near))
        return for_each_lane(lanes, [&](u32 lane) { add(steps[lane]); });

    LaneWords keys, rising{};
    for (u32 lane = 0; lane < warp_size; ++lane)
        keys[lane] = (lanes & lane_bit[lane]) != 0 ? steps[lane] + below : UINT32_MAX;
    u32 taken = 0;
    for_each_lane(lanes, [&](u32 lane) {
        u32 rank = 0;
        for (const u32 key : keys) rank += key < keys[lane];
        rising[rank] = steps[lane];
        taken |= 1U << rank;
    });
    for_each_lane(taken, [&](u32 rank) { add(rising[rank]); });
}

}  // namespace gridlens::emulator
