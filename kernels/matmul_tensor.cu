#include <mma.h>

using namespace nvcuda;

constexpr int tile = 16;  // The block must be one warp.

// c = a * b for n x n matrices. A warp makes a whole tile of c on the tensor cores, from values rounded to halves.
__global__ void matmul_tensor(const float* a, const float* b, float* c, int n) {
    __shared__ __align__(32) half a_tile[tile * tile], b_tile[tile * tile];
    __shared__ __align__(32) float c_tile[tile * tile];
    int lane = threadIdx.y * blockDim.x + threadIdx.x;
    int left = blockIdx.x * tile, top = blockIdx.y * tile;

    wmma::fragment<wmma::matrix_a, tile, tile, tile, half, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, tile, tile, tile, half, wmma::row_major> b_part;
    wmma::fragment<wmma::accumulator, tile, tile, tile, float> sum;
    wmma::fill_fragment(sum, 0);
    for (int start = 0; start < n; start += tile) {
        for (int i = lane; i < tile * tile; i += 32) {
            int x = i % tile, y = i / tile;
            a_tile[i] = top + y < n && start + x < n ? a[(top + y) * n + start + x] : 0.0f;
            b_tile[i] = start + y < n && left + x < n ? b[(start + y) * n + left + x] : 0.0f;
        }
        __syncwarp();
        wmma::load_matrix_sync(a_part, a_tile, tile);
        wmma::load_matrix_sync(b_part, b_tile, tile);
        wmma::mma_sync(sum, a_part, b_part, sum);
        __syncwarp();
    }
    wmma::store_matrix_sync(c_tile, sum, tile, wmma::mem_row_major);
    __syncwarp();
    for (int i = lane; i < tile * tile; i += 32) {
        int col = left + i % tile, row = top + i / tile;
        if (col < n && row < n) {
            c[row * n + col] = c_tile[i];
        }
    }
}

//! title: Tensor cores
//! summary: A warp multiplies whole tiles at once
//! group: The rest of the hierarchy
//! order: 420
//! size: 64x64
//! block: 16,2
//! per-thread: 1,8
//! arg: a=random
//! arg: b=random
