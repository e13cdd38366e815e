#pragma once

#include <compare>
#include <cstdint>

#include "core/dim3.hpp"

namespace gridlens {

inline constexpr std::uint32_t warp_size = 32;

template <typename Tag>
struct Number {
    std::uint32_t value = 0;

    auto operator<=>(const Number&) const = default;
};

/// A block's linear position in the grid.
using BlockNumber = Number<struct BlockTag>;
/// Linear block × threads per block + linear thread.
using ThreadNumber = Number<struct ThreadTag>;
/// Linear block × warps per block + linear thread / 32.
using WarpNumber = Number<struct WarpTag>;
/// A value of %smid.
using SmId = Number<struct SmTag>;
/// An element's linear position in its buffer.
using ElementNumber = Number<struct ElementTag>;

/// What stands between <<< and >>>. The numbering functions need a launch that passed check_launch.
struct Launch {
    Dim3 grid, block;
    std::uint32_t shared_bytes = 0;  ///< Dynamic shared memory.
    Dim3 cluster;                    ///< In blocks.
    bool cooperative = false;        ///< All of its blocks are resident at once, and may wait for each other.

    bool operator==(const Launch&) const = default;

    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t blocks() const { return grid.x * grid.y * grid.z; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t threads_per_block() const {
        return block.x * block.y * block.z;
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t warps_per_block() const {
        return (threads_per_block() + warp_size - 1) / warp_size;
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t threads() const {
        return blocks() * threads_per_block();
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t warps() const { return blocks() * warps_per_block(); }

    [[nodiscard]] constexpr std::uint32_t blocks_per_cluster() const { return cluster.x * cluster.y * cluster.z; }
    [[nodiscard]] constexpr bool has_clusters() const { return blocks_per_cluster() > 1; }
    [[nodiscard]] constexpr Dim3 clusters() const {
        return {grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z};
    }

    /// The linear position of a block's cluster in the grid, and its own in that.
    [[nodiscard]] constexpr std::uint32_t cluster_of(BlockNumber number) const {
        const Index3 at = grid.position(number.value);
        return clusters().linear({at.x / cluster.x, at.y / cluster.y, at.z / cluster.z});
    }
    [[nodiscard]] constexpr std::uint32_t rank_of(BlockNumber number) const {
        const Index3 at = grid.position(number.value);
        return cluster.linear({at.x % cluster.x, at.y % cluster.y, at.z % cluster.z});
    }
    [[nodiscard]] constexpr BlockNumber block_at(std::uint32_t cluster_number, std::uint32_t rank) const {
        if (!has_clusters()) return {cluster_number};
        const Index3 at = clusters().position(cluster_number), in = cluster.position(rank);
        return {grid.linear({at.x * cluster.x + in.x, at.y * cluster.y + in.y, at.z * cluster.z + in.z})};
    }
    /// Blocks start cluster by cluster.
    [[nodiscard]] constexpr BlockNumber block_started(std::uint32_t nth) const {
        return block_at(nth / blocks_per_cluster(), nth % blocks_per_cluster());
    }

    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr BlockNumber block_of(ThreadNumber thread) const {
        return {thread.value / threads_per_block()};
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr WarpNumber warp_of(ThreadNumber thread) const {
        return {block_of(thread).value * warps_per_block() + thread.value % threads_per_block() / warp_size};
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Index3 block_idx(ThreadNumber thread) const {
        return grid.position(block_of(thread).value);
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Index3 thread_idx(ThreadNumber thread) const {
        return block.position(thread.value % threads_per_block());
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr ThreadNumber thread_at(Index3 in_grid, Index3 in_block) const {
        return {grid.linear(in_grid) * threads_per_block() + block.linear(in_block)};
    }
};

}  // namespace gridlens
