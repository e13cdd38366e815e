#include <algorithm>

#include "by_hand.hpp"
#include "gpu/cuda/context.hpp"
#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/device_memory.hpp"

namespace gridlens {
namespace {

enum class Adds { nothing, records, map_by_rows, map_by_columns };

struct Arrays {
    const float* in;
    float* out;
    uint4* threads;
    WarpRecord* warps;
    std::uint32_t* cells;
};

__device__ std::uint64_t now_ns() {
    std::uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

/// The blocks cover the picture exactly.
template <Adds adds>
__global__ void transpose(Arrays arrays, std::uint32_t width, std::uint32_t height) {
    const std::uint32_t block = blockIdx.y * gridDim.x + blockIdx.x;
    const std::uint32_t thread = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (adds != Adds::nothing) arrays.warps[thread / warp_size].start_ns = now_ns();

    const std::uint32_t col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    const std::uint32_t from = row * width + col, to = col * height + row;
    arrays.out[to] = arrays.in[from];
    if (adds == Adds::nothing) return;

    std::uint32_t* cell = &arrays.cells[adds == Adds::map_by_rows ? to : from];
    if (adds != Adds::records && atomicMax(cell, (thread + 1) << 2) != 0) atomicOr(cell, 1);
    __stcs(&arrays.threads[thread], {blockIdx.x, blockIdx.y, threadIdx.x, threadIdx.y});
    arrays.warps[thread / warp_size].end_ns = now_ns();
}

}  // namespace

std::vector<std::pair<std::string_view, double>> time_probes_by_hand(std::uint32_t width, std::uint32_t height,
                                                                     int repeats) {
    using namespace gpu;
    const std::size_t count = std::size_t{width} * height;
    const DeviceMemory in(count * sizeof(float)), out(in.size()), cells(count * sizeof(Cell)),
        threads(count * sizeof(ThreadRecord)), warps(count / warp_size * sizeof(WarpRecord));
    const Arrays arrays{pointer_to<float>(in), pointer_to<float>(out), pointer_to<uint4>(threads),
                        pointer_to<WarpRecord>(warps), pointer_to<std::uint32_t>(cells)};
    Context& context = Context::get();
    const auto median_ns = [&](void (*kernel)(Arrays, std::uint32_t, std::uint32_t)) {
        const dim3 block(32, 8), grid(width / block.x, height / block.y);
        std::vector<double> times(repeats);
        for (double& time : times) {
            for (const Memory* fresh : {&out, &cells})
                check(cudaMemsetAsync(pointer_to(*fresh), 0, fresh->size(), context.stream()));
            hold_stream();
            time = context.timed([&] { kernel<<<grid, block, 0, context.stream()>>>(arrays, width, height); }, 10, {},
                                 [] {});
        }
        std::ranges::sort(times);
        return times[repeats / 2];
    };
    return {{"plain", median_ns(transpose<Adds::nothing>)},
            {"with thread and warp records", median_ns(transpose<Adds::records>)},
            {"and a writer map by columns", median_ns(transpose<Adds::map_by_columns>)},
            {"or a writer map by rows", median_ns(transpose<Adds::map_by_rows>)}};
}

}  // namespace gridlens
