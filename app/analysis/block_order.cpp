#include "analysis/block_order.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace gridlens::analysis {

std::vector<BlockNumber> edges_first(Dim3 grid) {
    constexpr std::uint32_t run = 8;  // Neighbours stay together, since they are the likeliest to race.
    const auto blocks = static_cast<std::uint32_t>(grid.count());
    const std::uint32_t runs = ceil_div(blocks, run);
    // Steps of the golden ratio leave the most even gaps wherever they stop.
    auto step = static_cast<std::uint32_t>(runs * 0.618);
    while (std::gcd(step, runs) != 1) ++step;

    std::array<std::vector<BlockNumber>, 4> by_inner_axes;
    const auto inner = [](std::uint32_t at, std::uint32_t size) { return at > 0 && at + 1 < size ? 1 : 0; };
    for (std::uint32_t i = 0, next = 0; i < runs; ++i, next = (next + step) % runs) {
        for (std::uint32_t block = next * run; block < std::min((next + 1) * run, blocks); ++block) {
            const Index3 at = grid.position(block);
            by_inner_axes.at(inner(at.x, grid.x) + inner(at.y, grid.y) + inner(at.z, grid.z)).push_back({block});
        }
    }
    std::vector<BlockNumber> order;
    order.reserve(blocks);
    for (const auto& part : by_inner_axes) order.insert(order.end(), part.begin(), part.end());
    return order;
}

}  // namespace gridlens::analysis
