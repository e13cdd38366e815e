#include "by_hand_arrays.hpp"

namespace gridlens {
namespace {

enum class Adds { nothing, records, map_by_rows, map_by_columns };

__device__ std::uint64_t now_ns() {
    std::uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

/// The blocks cover the picture exactly.
template <Adds adds>
__device__ void transpose(Arrays arrays, std::uint32_t width, std::uint32_t height) {
    const std::uint32_t block = blockIdx.y * gridDim.x + blockIdx.x;
    const std::uint32_t thread = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (adds != Adds::nothing) arrays.warps[thread / warp_size].start_ns = now_ns();

    const std::uint32_t col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    const std::uint32_t from = row * width + col, to = col * height + row;
    arrays.out[to] = arrays.in[from];
    if (adds == Adds::nothing) return;

    std::uint32_t* cell = &arrays.cells[adds == Adds::map_by_rows ? to : from];
    if (adds != Adds::records && atomicMax(cell, (thread + 1) << 2) != 0) atomicOr(cell, 1);
    __stcs(reinterpret_cast<uint4*>(&arrays.threads[thread]), {blockIdx.x, blockIdx.y, threadIdx.x, threadIdx.y});
    arrays.warps[thread / warp_size].end_ns = now_ns();
}

}  // namespace

extern "C" {
__global__ void add_nothing(Arrays arrays, std::uint32_t width, std::uint32_t height) {
    transpose<Adds::nothing>(arrays, width, height);
}
__global__ void add_records(Arrays arrays, std::uint32_t width, std::uint32_t height) {
    transpose<Adds::records>(arrays, width, height);
}
__global__ void add_map_by_rows(Arrays arrays, std::uint32_t width, std::uint32_t height) {
    transpose<Adds::map_by_rows>(arrays, width, height);
}
__global__ void add_map_by_columns(Arrays arrays, std::uint32_t width, std::uint32_t height) {
    transpose<Adds::map_by_columns>(arrays, width, height);
}
}

}  // namespace gridlens
