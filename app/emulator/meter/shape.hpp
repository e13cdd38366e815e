#pragma once

#include <memory>

#include "emulator/machine/global_memory.hpp"
#include "emulator/machine/lane_loops.hpp"
#include "emulator/machine/program.hpp"
#include "model/access_cost.hpp"

namespace gridlens::emulator {

/// How the lanes of an access lie relative to the first. An instruction keeps to a few shapes, so what each costs, and
/// how its data is best moved, is worked out once.
class Shape {
public:
    /// Within each run of 8 lanes of a whole warp.
    enum class Runs : u8 { scattered, consecutive, same };

    void learn(const AccessForm& form, const Row<u32>& offsets, LaneMask active, ptx::Space where);

    /// For offsets or addresses.
    template <typename Word>
    [[nodiscard]] bool fits(const Word* words) const {
        const Word origin = words[first];
        const auto error = [&](u32 lane) {
            return words[lane] - origin - static_cast<Word>(static_cast<s32>(steps[lane]));
        };
        if (lanes != all_lanes) return (lanes & lanes_where([&](u32 lane) { return error(lane) != 0; })) == 0;
        Word errors = 0;
#pragma GCC unroll 8
        for (u32 lane = 0; lane < warp_size; ++lane) errors |= error(lane);
        return errors == 0;
    }

    /// Calls `visit` with the number and the sectors of each line, for a first lane at `origin`.
    template <typename Visit>
    void for_each_line(u32 origin, Visit visit) const {
        const auto from_sector = [](u32 byte) { return 0xfU << (byte / sector_bytes % 4) & 0xf; };
        const auto up_to_sector = [](u32 byte) { return (2U << (byte / sector_bytes % 4)) - 1; };
        u32 line = (origin + spans_[0].first) / line_bytes, sectors = 0;
        for (const Span& span : std::span(spans_.data(), span_count_)) {
            const u32 from = origin + span.first, to = origin + span.last;
            u32 more = from_sector(from);
            for (u32 next = from / line_bytes;; ++next, more = 0xf) {
                if (next != line) visit(std::exchange(line, next), std::exchange(sectors, 0));
                if (next == to / line_bytes) break;
                sectors |= more;
            }
            sectors |= more & up_to_sector(to);
        }
        visit(line, sectors);
    }

    LaneMask lanes = 0;
    u32 first = 0;
    u32 below = 0, above = 0;  ///< How far the lowest and the highest lane are from the first, in bytes.
    u32 signature = 0;
    u32 generation = 0;  ///< How often it has learnt.
    ptx::Space space = ptx::Space::generic;
    Runs runs = Runs::scattered;
    bool is_sectorwise = false;  ///< Every step is whole sectors, so the first lane's sector decides all the others.
    AccessCost passes;           ///< Over the banks, which L1 has too.
    u32 places = 0;              ///< Distinct addresses; only in constant memory.
    u32 most_at_one = 0;         ///< Lanes at one bank; only for an atomic in shared memory.
    u64 repeats = 0;             ///< Accesses of this shape that are not yet in any sum.
    Row<u32> steps{};

private:
    /// Bytes with no whole sector's gap among them.
    struct Span {
        u32 first, last;
    };

    void cost_shared(const AccessForm& form, const Row<u32>& offsets);
    void find_spans(u32 size);

    u32 span_count_ = 0;
    std::array<Span, warp_size> spans_{};
};

/// Shapes that differ seldom have the same.
[[nodiscard]] inline u32 signature_of(const Row<u32>& offsets, LaneMask active) {
    const u32 origin = offsets[first_lane(active)];
    u32 sum = active * 0x9e37'79b9;
    for (u32 lane = 0; lane < warp_size; ++lane)
        sum += ((offsets[lane] - origin) & -static_cast<u32>(has_lane(active, lane))) *
               (lane_bit[lane] * 0x85eb'ca6b + 2 * lane + 1);
    return sum;
}

}  // namespace gridlens::emulator
