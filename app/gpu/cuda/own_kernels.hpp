#pragma once

#include <bit>
#include <cstdint>

#include "data/layout.hpp"
#include "gpu/probes/tables.hpp"

// What own_kernels.cu and the host agree on.
namespace gridlens::gpu::own {

using Word = unsigned long long;

inline constexpr std::uint32_t block_threads = 256, most_sms = 1024;  ///< Of the reductions.
inline constexpr std::uint32_t tile_side = warp_size, tile_block_rows = 4;

// Every total starts as zero and is a sum or a maximum; a minimum is kept as the maximum of the complement.
struct LaunchTotals {
    Word first_complement, last, working, writing, full_warps, idle_warps, idle_blocks;
    std::uint32_t blocks_on_sm[most_sms];
};
struct WriteTotals {
    Word written, several, collided, off_axes, off_number;
};
struct RangeTotals {
    Word low_complement, high;
};

/// Maps a double's bits to an integer with the same order; no finite value gives 0 or its complement.
GRIDLENS_HOST_DEVICE constexpr Word ordered(Word bits) { return bits >> 63 != 0 ? ~bits : bits | 1ULL << 63; }
constexpr double from_ordered(Word key) { return std::bit_cast<double>(key >> 63 != 0 ? key & ~(1ULL << 63) : ~key); }

// The host takes only the types of these, so that the compiler checks each launch's arguments.
extern "C" {
GRIDLENS_KERNEL void watch_timer();
GRIDLENS_KERNEL void set_deadline(Status* status, std::uint64_t limit_ns);
GRIDLENS_KERNEL void wait_for(std::uint64_t span_ns);
GRIDLENS_KERNEL void turn_tiles(const Cell* __restrict__ from, Cell* __restrict__ to, std::uint32_t columns,
                                std::uint32_t rows, std::uint32_t count);
GRIDLENS_KERNEL void span_warps(LaunchTotals* totals, const WarpRecord* warps, std::uint32_t count);
GRIDLENS_KERNEL void count_blocks(LaunchTotals* totals, Launch launch, const ThreadNote* __restrict__ notes,
                                  const std::uint32_t* __restrict__ places, const WarpRecord* __restrict__ warps,
                                  ThreadRecord* __restrict__ threads, BlockRecord* __restrict__ blocks);
GRIDLENS_KERNEL void fold(WriteTotals* totals, Launch launch, Layout layout, const Cell* cells,
                          std::uint32_t cell_shift, Writer* writers);
/// There is one for each Scalar, by its name.
GRIDLENS_KERNEL void span_f32(RangeTotals* totals, const void* data, std::uint64_t count);
}

}  // namespace gridlens::gpu::own
