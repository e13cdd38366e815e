#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "gpu/cuda/context.hpp"
#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/device_memory.hpp"
#include "gpu/probes/cells.hpp"

namespace gridlens::gpu {
namespace {

using Word = unsigned long long;

constexpr std::uint32_t block_threads = 256, all_lanes = 0xffffffff, most_sms = 1024;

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
__global__ void count_blocks(LaunchTotals* totals, Launch launch, const ThreadRecord* __restrict__ threads,
                             const WarpRecord* __restrict__ warps, BlockRecord* __restrict__ blocks) {
    __shared__ std::uint32_t on_sm[most_sms];
    for (std::uint32_t sm = threadIdx.x; sm < most_sms; sm += block_threads) on_sm[sm] = 0;
    __syncthreads();

    const std::uint32_t lane = threadIdx.x % warp_size, size = launch.threads_per_block();
    const Word first = ~totals->first_complement;
    std::uint32_t working = 0, writing = 0, full_warps = 0, idle_warps = 0, idle_blocks = 0;
    for (std::uint32_t block = first_item() / warp_size; block < launch.blocks(); block += item_step() / warp_size) {
        const ThreadRecord* own = threads + block * size;
        WarpRecord times{UINT64_MAX, first};
        if (lane < launch.warps_per_block()) times = warps[block * launch.warps_per_block() + lane];
        std::uint32_t block_working = 0;
#pragma unroll 4
        for (std::uint32_t start = 0; start < size; start += warp_size) {
            const ThreadRecord record{.thread = start + lane < size ? own[start + lane].thread : 0};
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
        blocks[block] = {own->sm(), block_working, static_cast<float>(start - first), static_cast<float>(end - first)};
        atomicAdd(&on_sm[min(own->sm().value, most_sms - 1)], 1);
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

/// Maps a double's bits to an integer with the same order; no finite value gives 0 or its complement.
__host__ __device__ Word ordered(Word bits) { return bits >> 63 != 0 ? ~bits : bits | 1ULL << 63; }
double from_ordered(Word key) { return std::bit_cast<double>(key >> 63 != 0 ? key & ~(1ULL << 63) : ~key); }

/// Compares in `Wide`, since doubles are slow on most cards.
template <typename T, typename Wide>
__global__ void span_values(RangeTotals* totals, const void* data, std::uint64_t count) {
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

auto span_kernel(Scalar scalar) {
    switch (scalar) {
        case Scalar::u8: return span_values<std::uint8_t, int>;
        case Scalar::i8: return span_values<std::int8_t, int>;
        case Scalar::u16: return span_values<std::uint16_t, int>;
        case Scalar::i16: return span_values<std::int16_t, int>;
        case Scalar::u32: return span_values<std::uint32_t, std::uint32_t>;
        case Scalar::i32: return span_values<int, int>;
        case Scalar::u64: return span_values<std::uint64_t, std::uint64_t>;
        case Scalar::i64: return span_values<std::int64_t, std::int64_t>;
        case Scalar::f16: return span_values<__half, float>;
        case Scalar::bf16: return span_values<__nv_bfloat16, float>;
        case Scalar::f32: return span_values<float, float>;
        default: return span_values<double, double>;
    }
}

/// Totals on the device, and the kernels that fill them.
template <typename Totals>
class Reduction {
public:
    Reduction() { check(cudaMemsetAsync(pointer_to(memory_), 0, sizeof(Totals), context_.stream())); }

    /// Starts a thread for each item, or as many as the device holds at once.
    template <typename... Parameters, typename... Arguments>
    void run(void (*kernel)(Totals*, Parameters...), std::uint64_t items, Arguments... arguments) {
        const Device& device = context_.device();
        const std::uint64_t resident = device.sms * device.warps_per_sm * warp_size;
        const auto blocks =
            static_cast<std::uint32_t>(ceil_div<std::uint64_t>(std::min(items, resident), block_threads));
        kernel<<<blocks, block_threads, 0, context_.stream()>>>(pointer_to<Totals>(memory_), arguments...);
        check(cudaGetLastError());
    }

    Totals result() {
        Totals totals;
        check(cudaMemcpyAsync(&totals, pointer_to(memory_), sizeof totals, cudaMemcpyDeviceToHost, context_.stream()));
        check(cudaStreamSynchronize(context_.stream()));
        return totals;
    }

private:
    const Context& context_ = Context::get();
    DeviceMemory memory_{sizeof(Totals)};
};

}  // namespace

LaunchSummary summarize_on_device(const Launch& launch, const Memory& threads, const Memory& warps) {
    const auto blocks = std::make_shared<DeviceMemory>(launch.blocks() * sizeof(BlockRecord));
    Reduction<LaunchTotals> reduction;
    reduction.run(span_warps, launch.warps(), pointer_to<WarpRecord>(warps), launch.warps());
    reduction.run(count_blocks, std::uint64_t{launch.blocks()} * warp_size, launch, pointer_to<ThreadRecord>(threads),
                  pointer_to<WarpRecord>(warps), pointer_to<BlockRecord>(*blocks));
    const LaunchTotals totals = reduction.result();

    LaunchCounts counts{.working_threads = totals.working,
                        .writing_threads = totals.writing,
                        .full_warps = totals.full_warps,
                        .partial_warps = launch.warps() - totals.full_warps - totals.idle_warps,
                        .idle_warps = totals.idle_warps,
                        .idle_blocks = totals.idle_blocks,
                        .first_ns = ~totals.first_complement,
                        .duration_ns = totals.last - ~totals.first_complement,
                        .blocks_on_sm = {totals.blocks_on_sm, totals.blocks_on_sm + most_sms}};
    while (counts.blocks_on_sm.size() > Context::get().device().sms && counts.blocks_on_sm.back() == 0) {
        counts.blocks_on_sm.pop_back();
    }
    return {std::move(counts), Array<BlockRecord>(blocks)};
}

WriteCounts fold_cells(const Launch& launch, const Layout& layout, const Memory& cells, std::uint32_t cell_shift,
                       const Memory& writers) {
    Reduction<WriteTotals> reduction;
    reduction.run(fold, layout.elements(), launch, layout, pointer_to<Cell>(cells), cell_shift,
                  pointer_to<Writer>(writers));
    const WriteTotals totals = reduction.result();
    WriteCounts counts{totals.written, totals.several, totals.collided};
    if (counts.written == 0 || counts.several > 0) return counts;
    counts.rule = totals.off_axes == 0     ? IndexRule::per_axis
                  : totals.off_number == 0 ? IndexRule::linear
                                           : IndexRule::none;
    return counts;
}

ValueRange range_on_device(const Layout& layout, const Memory& contents) {
    Reduction<RangeTotals> reduction;
    reduction.run(span_kernel(layout.scalar), layout.scalars(), pointer_to(contents), layout.scalars());
    const RangeTotals totals = reduction.result();
    return totals.high == 0 ? ValueRange{}
                            : ValueRange{from_ordered(~totals.low_complement), from_ordered(totals.high)};
}

}  // namespace gridlens::gpu
