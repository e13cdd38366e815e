// Device code only. The build turns it into PTX for the oldest GPU, and the program loads that like any other.
#include <type_traits>

#include "capture/counts.hpp"
#include "gpu/cuda/own_kernels.hpp"
#include "gpu/probes/cells.hpp"

namespace gridlens::gpu::own {
namespace {

constexpr std::uint32_t all_lanes = 0xffffffff;

__device__ std::uint64_t now_ns() {
    std::uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

struct Sum {
    __device__ Word operator()(Word a, Word b) const { return a + b; }
    __device__ void into(Word* total, Word value) const { atomicAdd(total, value); }
};
struct Greatest {
    __device__ Word operator()(Word a, Word b) const { return max(a, b); }
    __device__ void into(Word* total, Word value) const { atomicMax(total, value); }
};

template <typename Combine>
__device__ Word over_warp(Word value, Combine combine) {
    for (int step = warp_size / 2; step > 0; step /= 2) value = combine(value, __shfl_xor_sync(all_lanes, value, step));
    return value;
}

/// Combines a value from every thread of the block into the total, with one atomic.
template <typename Combine>
__device__ void contribute(Word& total, Word value, Combine combine) {
    __shared__ Word of_warp[block_threads / warp_size];
    value = over_warp(value, combine);
    if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (std::uint32_t warp = 1; warp < block_threads / warp_size; ++warp) value = combine(value, of_warp[warp]);
        if (value != 0) combine.into(&total, value);
    }
    __syncthreads();
}

__device__ std::uint32_t first_item() { return blockIdx.x * block_threads + threadIdx.x; }
__device__ std::uint32_t item_step() { return gridDim.x * block_threads; }

// cuda_fp16.h and cuda_bf16.h would double the time that this file takes to compile.
struct Half {
    std::uint16_t bits;

    __device__ explicit operator float() const {
        float value = 0;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }
};
struct BrainFloat {
    std::uint16_t bits;

    __device__ explicit operator float() const { return __uint_as_float(std::uint32_t{bits} << 16); }
};

/// Compares in `Wide`, since doubles are slow on most cards.
template <typename T, typename Wide>
__device__ void span_values(RangeTotals* totals, const void* data, std::uint64_t count) {
    Wide low = 0, high = 0;
    bool any = false;
#pragma unroll 4
    for (std::uint64_t i = first_item(); i < count; i += item_step()) {
        const auto value = static_cast<Wide>(static_cast<const T*>(data)[i]);
        if constexpr (std::is_floating_point_v<Wide>) {
            if (!isfinite(value)) continue;
        }
        low = any && low <= value ? low : value;
        high = any && high >= value ? high : value;
        any = true;
    }
    contribute(totals->low_complement, any ? ~ordered(__double_as_longlong(low)) : 0, Greatest{});
    contribute(totals->high, any ? ordered(__double_as_longlong(high)) : 0, Greatest{});
}

}  // namespace

extern "C" {

__device__ std::uint32_t least_step_ns;

__global__ void watch_timer() {
    std::uint64_t least = UINT32_MAX, last = now_ns();
    for (int steps = 0; steps < 32;) {
        const std::uint64_t time = now_ns();
        if (time == last) continue;
        least = min(least, time - last);
        last = time;
        ++steps;
    }
    least_step_ns = least;
}

__global__ void set_deadline(Status* status, std::uint64_t limit_ns) { status->deadline_ns = now_ns() + limit_ns; }

__global__ void wait_for(std::uint64_t span_ns) {
    const std::uint64_t start = now_ns();
    while (now_ns() - start < span_ns) {
    }
}

/// A block turns one tile in shared memory, so that it reads and writes whole sectors.
__global__ void turn_tiles(const Cell* __restrict__ from, Cell* __restrict__ to, std::uint32_t columns,
                           std::uint32_t rows, std::uint32_t count) {
    constexpr std::uint32_t side = tile_side;
    __shared__ std::uint32_t tile[side][side + 1];
    const std::uint32_t across = ceil_div(columns, side);
    const std::uint32_t left = blockIdx.x % across * side, top = blockIdx.x / across * side, lane = threadIdx.x;
#pragma unroll
    for (std::uint32_t i = 0; i < side / tile_block_rows; ++i) {
        const std::uint32_t x = i * tile_block_rows + threadIdx.y;
        if (left + x < columns && top + lane < rows) tile[x][lane] = from[(left + x) * rows + top + lane].bits;
    }
    __syncthreads();
#pragma unroll
    for (std::uint32_t i = 0; i < side / tile_block_rows; ++i) {
        const std::uint32_t y = i * tile_block_rows + threadIdx.y, cell = (top + y) * columns + left + lane;
        if (left + lane < columns && top + y < rows && cell < count) to[cell].bits = tile[lane][y];
    }
}

__global__ void span_warps(LaunchTotals* totals, const WarpRecord* warps, std::uint32_t count) {
    Word first_complement = 0, last = 0;
    for (std::uint32_t i = first_item(); i < count; i += item_step()) {
        const WarpRecord warp = warps[i];
        first_complement = max(first_complement, ~Word{warp.start_ns});
        last = max(last, Word{warp.end_ns});
    }
    contribute(totals->first_complement, first_complement, Greatest{});
    contribute(totals->last, last, Greatest{});
}

/// One warp here takes one block of the launch at a time.
__global__ void count_blocks(LaunchTotals* totals, Launch launch, const ThreadNote* __restrict__ notes,
                             const std::uint32_t* __restrict__ places, const WarpRecord* __restrict__ warps,
                             ThreadRecord* __restrict__ threads, BlockRecord* __restrict__ blocks) {
    __shared__ std::uint32_t on_sm[most_sms], packed[1024];
    for (std::uint32_t thread = threadIdx.x; thread < launch.threads_per_block(); thread += block_threads)
        packed[thread] = ThreadRecord::packed(launch.block.position(thread));
    for (std::uint32_t sm = threadIdx.x; sm < most_sms; sm += block_threads) on_sm[sm] = 0;
    __syncthreads();

    const std::uint32_t lane = threadIdx.x % warp_size, size = launch.threads_per_block();
    const Word first = ~totals->first_complement;
    std::uint32_t working = 0, writing = 0, full_warps = 0, idle_warps = 0, idle_blocks = 0;
    for (std::uint32_t block = first_item() / warp_size; block < launch.blocks(); block += item_step() / warp_size) {
        const Index3 at = launch.grid.position(block);
        SmId sm;
        WarpRecord times{UINT64_MAX, first};
        if (lane < launch.warps_per_block()) times = warps[block * launch.warps_per_block() + lane];
        std::uint32_t block_working = 0;
#pragma unroll 4
        for (std::uint32_t start = 0; start < size; start += warp_size) {
            const std::uint32_t thread = start + lane;
            ThreadRecord record;
            if (thread < size) {
                record = notes[block * size + thread].record(at, packed[thread]);
                if (places != nullptr)
                    record.place = record.lane() | places[block * launch.warps_per_block() + start / warp_size];
                threads[block * size + thread] = record;
            }
            if (start == 0) sm = record.sm();
            const std::uint32_t lanes = __popc(__ballot_sync(all_lanes, record.working()));
            block_working += lanes;
            full_warps += lanes == warp_size;
            idle_warps += lanes == 0;
            writing += record.wrote();
        }
        const Word start = ~over_warp(~Word{times.start_ns}, Greatest{}), end = over_warp(times.end_ns, Greatest{});
        working += block_working;
        idle_blocks += block_working == 0;
        if (lane != 0) continue;
        blocks[block] = {sm, block_working, static_cast<float>(start - first), static_cast<float>(end - first)};
        atomicAdd(&on_sm[min(sm.value, most_sms - 1)], 1);
    }

    contribute(totals->writing, writing, Sum{});
    contribute(totals->working, lane == 0 ? working : 0, Sum{});
    contribute(totals->full_warps, lane == 0 ? full_warps : 0, Sum{});
    contribute(totals->idle_warps, lane == 0 ? idle_warps : 0, Sum{});
    contribute(totals->idle_blocks, lane == 0 ? idle_blocks : 0, Sum{});
    for (std::uint32_t sm = threadIdx.x; sm < most_sms; sm += block_threads) {
        if (on_sm[sm] != 0) atomicAdd(&totals->blocks_on_sm[sm], on_sm[sm]);
    }
}

__global__ void fold(WriteTotals* totals, Launch launch, Layout layout, const Cell* cells, std::uint32_t cell_shift,
                     Writer* writers) {
    std::uint32_t written = 0, several = 0, collided = 0;
    bool off_axes = false, off_number = false;
    for (std::uint32_t i = first_item(), count = layout.elements(); i < count; i += item_step()) {
        const Writer writer = writer_of(layout, cells, cell_shift, i);
        writers[i] = writer;
        if (!writer.written()) continue;
        ++written;
        several += writer.several();
        collided += writer.collided();
        off_axes = off_axes || !sits_over(launch, writer.thread(), layout.extent.position(i));
        off_number |= writer.thread().value != i;
    }
    contribute(totals->written, written, Sum{});
    contribute(totals->several, several, Sum{});
    contribute(totals->collided, collided, Sum{});
    contribute(totals->off_axes, off_axes, Sum{});
    contribute(totals->off_number, off_number, Sum{});
}

#define GRIDLENS_SPAN(scalar, T, Wide)                                                          \
    __global__ void span_##scalar(RangeTotals* totals, const void* data, std::uint64_t count) { \
        span_values<T, Wide>(totals, data, count);                                              \
    }
GRIDLENS_SPAN(u8, std::uint8_t, int)
GRIDLENS_SPAN(i8, std::int8_t, int)
GRIDLENS_SPAN(u16, std::uint16_t, int)
GRIDLENS_SPAN(i16, std::int16_t, int)
GRIDLENS_SPAN(u32, std::uint32_t, std::uint32_t)
GRIDLENS_SPAN(i32, int, int)
GRIDLENS_SPAN(u64, std::uint64_t, std::uint64_t)
GRIDLENS_SPAN(i64, std::int64_t, std::int64_t)
GRIDLENS_SPAN(f16, Half, float)
GRIDLENS_SPAN(bf16, BrainFloat, float)
GRIDLENS_SPAN(f32, float, float)
GRIDLENS_SPAN(f64, double, double)
}

}  // namespace gridlens::gpu::own
