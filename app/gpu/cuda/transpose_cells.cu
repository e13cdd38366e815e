#include "gpu/cuda/context.hpp"
#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/device_memory.hpp"

namespace gridlens::gpu {
namespace {

constexpr std::uint32_t side = warp_size, block_rows = 4;

/// A block turns one tile in shared memory, so that it reads and writes whole sectors.
__global__ void turn_tiles(const Cell* __restrict__ from, Cell* __restrict__ to, std::uint32_t columns,
                           std::uint32_t rows, std::uint32_t count) {
    __shared__ std::uint32_t tile[side][side + 1];
    const std::uint32_t across = ceil_div(columns, side);
    const std::uint32_t left = blockIdx.x % across * side, top = blockIdx.x / across * side, lane = threadIdx.x;
#pragma unroll
    for (std::uint32_t i = 0; i < side / block_rows; ++i) {
        const std::uint32_t x = i * block_rows + threadIdx.y;
        if (left + x < columns && top + lane < rows) tile[x][lane] = from[(left + x) * rows + top + lane].bits;
    }
    __syncthreads();
#pragma unroll
    for (std::uint32_t i = 0; i < side / block_rows; ++i) {
        const std::uint32_t y = i * block_rows + threadIdx.y, cell = (top + y) * columns + left + lane;
        if (left + lane < columns && top + y < rows && cell < count) to[cell].bits = tile[lane][y];
    }
}

}  // namespace

void transpose_cells(const Memory& by_columns, std::uint32_t columns, const Memory& by_rows) {
    const auto count = static_cast<std::uint32_t>(by_rows.size() / sizeof(Cell));
    const std::uint32_t rows = ceil_div(count, columns);
    turn_tiles<<<ceil_div(columns, side) * ceil_div(rows, side), dim3(side, block_rows), 0, Context::get().stream()>>>(
        pointer_to<Cell>(by_columns), pointer_to<Cell>(by_rows), columns, rows, count);
    check(cudaGetLastError());
}

}  // namespace gridlens::gpu
