#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "capture/array.hpp"
#include "capture/records.hpp"
#include "data/layout.hpp"

namespace gridlens {

struct LaunchCounts {
    std::uint64_t working_threads = 0;
    std::uint64_t writing_threads = 0;  ///< Those that wrote global memory.
    std::uint64_t full_warps = 0, partial_warps = 0, idle_warps = 0;
    std::uint64_t idle_blocks = 0;
    std::uint64_t first_ns = 0;     ///< The earliest start among the warp records.
    std::uint64_t duration_ns = 0;  ///< From there to the last end.
    /// Blocks that each SM ran, by SmId. At least as long as the device has SMs; longer where %smid has gaps.
    std::vector<std::uint32_t> blocks_on_sm;

    bool operator==(const LaunchCounts&) const = default;

    [[nodiscard]] std::uint32_t sms_used() const;
};

/// The textbook formula, if any, that names the recorded writer of every written element.
enum class IndexRule {
    none,
    per_axis,  ///< Element (x, y, z) by the thread with blockIdx * blockDim + threadIdx = (x, y, z).
    linear,    ///< Element i by ThreadNumber i. Where both hold, per_axis is given.
};

/// Whether IndexRule::per_axis holds for one element.
[[nodiscard]] GRIDLENS_HOST_DEVICE constexpr bool sits_over(const Launch& launch, ThreadNumber thread, Index3 element) {
    const Index3 block = launch.block_idx(thread), in_block = launch.thread_idx(thread);
    return block.x * launch.block.x + in_block.x == element.x && block.y * launch.block.y + in_block.y == element.y &&
           block.z * launch.block.z + in_block.z == element.z;
}

struct WriteCounts {
    std::uint64_t written = 0;
    std::uint64_t several = 0;         ///< Elements with Writer::several.
    std::uint64_t collided = 0;        ///< Elements with Writer::collided: the report's multiply_written.
    IndexRule rule = IndexRule::none;  ///< none if nothing is written, or any element has several writers.

    bool operator==(const WriteCounts&) const = default;
};

struct LaunchSummary {
    LaunchCounts counts;
    Array<BlockRecord> blocks;
};

/// The reductions on the host; the GPU engine does the same on the device.
[[nodiscard]] LaunchSummary summarize_launch(const Launch& launch, std::uint32_t sms,
                                             std::span<const ThreadRecord> threads, std::span<const WarpRecord> warps);
[[nodiscard]] WriteCounts count_writes(const Launch& launch, const Layout& layout, std::span<const Writer> writers);

}  // namespace gridlens
