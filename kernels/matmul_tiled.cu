constexpr int tile = 16;  // The block must be tile x tile.

// c = a * b for n x n matrices. Each value is fetched once for a block, not once for a thread.
__global__ void matmul_tiled(const float* a, const float* b, float* c, int n) {
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * tile + x, row = blockIdx.y * tile + y;

    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = start + y < n && col < n ? b[(start + y) * n + col] : 0;
        __syncthreads();  // Both tiles are complete.
        for (int k = 0; k < tile; ++k) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        __syncthreads();  // All threads are done with them.
    }
    if (row < n && col < n) {
        c[row * n + col] = sum;
    }
}

//! title: Matrix product, tiled
//! summary: A block shares each tile of both matrices
//! group: Ladders of speed
//! order: 306
//! ladder: matmul
//! size: 56x56
//! block: 16,16
//! arg: a=random
//! arg: b=random
