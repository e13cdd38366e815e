constexpr int side = 16;  // The block must be side x side.
constexpr int each = 4;   // A thread makes each x each elements of c.
constexpr int tile = side * each;

// c = a * b for n x n matrices. A value that is read from shared memory serves four sums in registers.
__global__ void matmul_registers(const float* a, const float* b, float* c, int n) {
    __shared__ float a_tile[tile][side];
    __shared__ float b_tile[side][tile + side];  // So that two rows lie in other banks.
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * tile, top = blockIdx.y * tile;

    float sum[each][each] = {};
    for (int start = 0; start < n; start += side) {
        for (int i = 0; i < tile; i += side) {
            int row = top + i + y, col = left + i + x;
            a_tile[i + y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
            b_tile[y][i + x] = start + y < n && col < n ? b[(start + y) * n + col] : 0;
        }
        __syncthreads();
        for (int k = 0; k < side; ++k) {
            float from_a[each], from_b[each];
            for (int i = 0; i < each; ++i) {
                from_a[i] = a_tile[i * side + y][k];
                from_b[i] = b_tile[k][i * side + x];
            }
            for (int i = 0; i < each; ++i) {
                for (int j = 0; j < each; ++j) {
                    sum[i][j] += from_a[i] * from_b[j];
                }
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j) {
            int row = top + i * side + y, col = left + j * side + x;
            if (row < n && col < n) {
                c[row * n + col] = sum[i][j];
            }
        }
    }
}

//! title: Matrix product, in registers
//! summary: Each thread makes 4 × 4 elements
//! group: Ladders of speed
//! order: 308
//! ladder: matmul
//! size: 100x100
//! block: 16,16
//! per-thread: 4,4
//! arg: a=random
//! arg: b=random
