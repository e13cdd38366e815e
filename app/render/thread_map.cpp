#include "render/thread_map.hpp"

#include <algorithm>
#include <cmath>

#include "render/palette.hpp"

namespace gridlens::render {

ThreadMap::ThreadMap(const Launch& of) : launch(of) {
    tile.x = launch.block.rank() == 1 ? warp_size : launch.block.x;
    tile.y = ceil_div<std::int64_t>(launch.warps_per_block() * warp_size, tile.x);
    const std::int64_t blocks = launch.blocks();
    const std::int64_t wide = std::llround(0.3 + std::sqrt(1.8 * blocks * (tile.y + 1) / (tile.x + 1)));
    tiles.x = launch.grid.rank() == 1 ? std::clamp<std::int64_t>(wide, 1, blocks) : launch.grid.x;
    if (launch.grid.rank() == 1 && tiles.x % block_hues == 0 && tiles.x < blocks)
        ++tiles.x;  // Else each column is of one colour.
    tiles.y = ceil_div(blocks, tiles.x);
    size = {tiles.x * (tile.x + 1) + 1, tiles.y * (tile.y + 1) + 1};
}

std::optional<BlockNumber> ThreadMap::block_at(Cell cell) const {
    if (cell.x < 0 || cell.y < 0 || cell.x >= size.x - 1 || cell.y >= size.y - 1) return std::nullopt;
    const std::int64_t block = cell.y / (tile.y + 1) * tiles.x + cell.x / (tile.x + 1);
    return block < launch.blocks() ? std::optional(BlockNumber{static_cast<std::uint32_t>(block)}) : std::nullopt;
}

std::optional<ThreadNumber> ThreadMap::thread_at(Cell cell) const {
    const std::optional<BlockNumber> block = block_at(cell);
    if (!block) return std::nullopt;
    const Cell first = cell_of(*block);
    const std::int64_t in_block = (cell.y - first.y) * tile.x + cell.x - first.x;
    if (cell.x < first.x || cell.y < first.y || in_block >= launch.threads_per_block()) return std::nullopt;
    return ThreadNumber{block->value * launch.threads_per_block() + static_cast<std::uint32_t>(in_block)};
}

Cell ThreadMap::cell_of(BlockNumber block) const {
    return {block.value % tiles.x * (tile.x + 1) + 1, block.value / tiles.x * (tile.y + 1) + 1};
}

Cell ThreadMap::cell_of(ThreadNumber thread) const {
    const Cell first = cell_of(launch.block_of(thread));
    const std::uint32_t in_block = thread.value % launch.threads_per_block();
    return {first.x + in_block % tile.x, first.y + in_block / tile.x};
}

}  // namespace gridlens::render
