#pragma once

#include <optional>

#include "core/launch.hpp"
#include "render/camera.hpp"

namespace gridlens::render {

/// Where the Threads view puts things: a tile for each block, with a gap of one cell to its left and above it.
/// Threads fill a tile in linear order, a warp to a row for a 1D block; blocks fill the plane likewise. The layers
/// of a 3D block or grid follow each other downwards.
struct ThreadMap {
    explicit ThreadMap(const Launch& of);

    Launch launch;
    Cell tile;   ///< With room for the last warp's missing lanes.
    Cell tiles;  ///< Across and down.
    Cell size;

    [[nodiscard]] std::optional<BlockNumber> block_at(Cell cell) const;
    [[nodiscard]] std::optional<ThreadNumber> thread_at(Cell cell) const;
    /// The first cell of the block's tile.
    [[nodiscard]] Cell cell_of(BlockNumber block) const;
    [[nodiscard]] Cell cell_of(ThreadNumber thread) const;
};

}  // namespace gridlens::render
