#include "model/access_cost.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace gridlens {
namespace {

std::span<const std::uint32_t> sorted_offsets(const std::uint32_t* offsets, LaneMask active, LaneWords& scratch) {
    std::size_t count = 0;
    for_each_lane(active, [&](std::uint32_t lane) { scratch[count++] = offsets[lane]; });
    const std::span sorted(scratch.data(), count);
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    return sorted;
}

}  // namespace

AccessCost sectors_of(const std::uint32_t* offsets, LaneMask active, std::uint32_t size) {
    LaneWords scratch;
    const auto sorted = sorted_offsets(offsets, active, scratch);
    std::uint32_t sectors = 1, places = 1;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        places += sorted[i] != sorted[i - 1];
        sectors += sorted[i] / sector_bytes != sorted[i - 1] / sector_bytes;
    }
    return {sectors, ceil_div(places * size, sector_bytes)};
}

}  // namespace gridlens
