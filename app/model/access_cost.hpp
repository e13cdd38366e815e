#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "core/lane_mask.hpp"
#include "core/launch.hpp"

namespace gridlens {

inline constexpr std::uint32_t sector_bytes = 32, line_bytes = 128;
inline constexpr std::uint32_t banks = 32;
inline constexpr std::uint32_t bank_bytes = 4;

struct AccessCost {
    std::uint32_t cost = 0, fewest = 0;

    bool operator==(const AccessCost&) const = default;
};

using LaneWords = std::array<std::uint32_t, warp_size>;

/// For each active lane, how many active lanes below it have the same key, which is not UINT32_MAX.
[[nodiscard]] inline LaneWords repeats_below(const LaneWords& keys, LaneMask active) {
    // Each few lanes are held against the row as it is shifted past them, which takes no branch.
    constexpr std::uint32_t few = 4;
    using Few [[gnu::vector_size(few * sizeof(std::uint32_t))]] = std::int32_t;
    std::array<std::uint32_t, few + warp_size> row;
    std::fill_n(row.begin(), few, UINT32_MAX);
    std::ranges::copy(keys, row.begin() + few);
    for_each_lane(~active, [&](std::uint32_t lane) { row[few + lane] = UINT32_MAX; });
    LaneWords repeats;
#pragma GCC unroll 8
    for (std::uint32_t first = 0; first < warp_size; first += few) {
        Few own, other, count{};
        std::memcpy(&own, &row[few + first], sizeof own);
#pragma GCC unroll 32
        for (std::uint32_t at = 1; at < few + first; ++at) {
            std::memcpy(&other, &row[at], sizeof other);
            count -= other == own;
        }
        std::memcpy(&repeats[first], &count, sizeof count);
    }
    return repeats;
}

/// The distinct sectors of one warp's global access, and the fewest that could hold its distinct bytes.
/// `offsets` has one for each lane, aligned to `size`.
[[nodiscard]] AccessCost sectors_of(const std::uint32_t* offsets, LaneMask active, std::uint32_t size);

/// For lanes that are served together. An aligned wide access conflicts in all of its banks or in none, so its first
/// word stands for it.
[[nodiscard]] inline std::uint32_t passes_for(const std::uint32_t* offsets, LaneMask lanes) {
    LaneWords words;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) words[lane] = offsets[lane] / bank_bytes;
    std::array<std::uint8_t, banks> in_bank{};
    const std::uint32_t first = words[std::countr_zero(lanes)];
    LaneMask far = 0;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane)
        far |= static_cast<LaneMask>(words[lane] - first >= banks) << lane;
    if ((far & lanes) == 0) return 1;
    const LaneWords repeats = repeats_below(words, lanes);
    for_each_lane(lanes, [&](std::uint32_t lane) { in_bank[words[lane] % banks] += repeats[lane] == 0; });
    std::uint8_t most = 0;
    for (const std::uint8_t count : in_bank) most = std::max(most, count);
    return most;
}

/// The passes that one warp's shared access needs, and those it would need without conflicts. Lanes that use the same
/// word share a pass. Accesses of 8 and 16 bytes are served a half or a quarter of the warp at a time.
[[nodiscard]] inline AccessCost bank_passes(const std::uint32_t* offsets, LaneMask active, std::uint32_t size) {
    const std::uint32_t together = banks * bank_bytes / std::max(size, bank_bytes);
    AccessCost total;
    for (std::uint32_t first = 0; first < warp_size; first += together) {
        const LaneMask lanes = active & (UINT32_MAX >> (warp_size - together)) << first;
        if (lanes == 0) continue;
        total.cost += passes_for(offsets, lanes);
        ++total.fewest;
    }
    return total;
}

}  // namespace gridlens
