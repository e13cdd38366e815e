#pragma once

#include "core/launch.hpp"

// The textbook position of a thread: blockIdx * blockDim + threadIdx along each axis.
namespace gridlens {

/// The extent of those positions.
[[nodiscard]] constexpr Dim3 reach_of(const Launch& launch) {
    return {launch.grid.x * launch.block.x, launch.grid.y * launch.block.y, launch.grid.z * launch.block.z};
}

[[nodiscard]] constexpr Index3 global_idx(const Launch& launch, ThreadNumber thread) {
    const Index3 outer = launch.block_idx(thread), inner = launch.thread_idx(thread);
    const Dim3 size = launch.block;
    return {outer.x * size.x + inner.x, outer.y * size.y + inner.y, outer.z * size.z + inner.z};
}

/// The inverse, for a position within the reach.
[[nodiscard]] constexpr ThreadNumber thread_over(const Launch& launch, Index3 at) {
    const Dim3 size = launch.block;
    return launch.thread_at({at.x / size.x, at.y / size.y, at.z / size.z},
                            {at.x % size.x, at.y % size.y, at.z % size.z});
}

[[nodiscard]] constexpr bool inside(Index3 at, Dim3 extent) {
    return at.x < extent.x && at.y < extent.y && at.z < extent.z;
}

}  // namespace gridlens
