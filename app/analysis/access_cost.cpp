#include "analysis/access_cost.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "analysis/check.hpp"

namespace gridlens::analysis {
namespace {

using Scratch = std::array<std::uint32_t, warp_size>;

std::span<const std::uint32_t> sorted_offsets(const std::uint32_t* offsets, LaneMask active, Scratch& scratch) {
    std::size_t count = 0;
    for_each_lane(active, [&](std::uint32_t lane) { scratch[count++] = offsets[lane]; });
    const std::span sorted(scratch.data(), count);
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    return sorted;
}

/// An aligned wide access conflicts in all of its banks or in none, so its first word stands for it.
std::uint32_t passes_for(const std::uint32_t* offsets, LaneMask lanes) {
    Scratch word_in_bank;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        word_in_bank[offsets[lane] / bank_bytes % banks] = offsets[lane] / bank_bytes;
    });
    bool conflict = false;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        conflict |= word_in_bank[offsets[lane] / bank_bytes % banks] != offsets[lane] / bank_bytes;
    });
    if (!conflict) return 1;

    Scratch words{};
    std::uint32_t previous = UINT32_MAX;
    for (const std::uint32_t offset : sorted_offsets(offsets, lanes, word_in_bank)) {
        const std::uint32_t word = offset / bank_bytes;
        words[word % banks] += std::exchange(previous, word) != word;
    }
    return std::ranges::max(words);
}

}  // namespace

AccessCost sectors_of(const std::uint32_t* offsets, LaneMask active, std::uint32_t size) {
    Scratch scratch;
    const auto sorted = sorted_offsets(offsets, active, scratch);
    std::uint32_t sectors = 1, places = 1;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        places += sorted[i] != sorted[i - 1];
        sectors += sorted[i] / sector_bytes != sorted[i - 1] / sector_bytes;
    }
    return {sectors, ceil_div(places * size, sector_bytes)};
}

AccessCost bank_passes(const std::uint32_t* offsets, LaneMask active, std::uint32_t size) {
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

}  // namespace gridlens::analysis
