constexpr int side = 32;  // The block must be side x 8.

// A block turns a tile in shared memory, and each thread moves several of its rows.
__global__ void transpose_coarse(const float* in, float* out, int width, int height) {
    __shared__ float tile[side][side + 1];
    int left = blockIdx.x * side, top = blockIdx.y * side, x = threadIdx.x;

    for (int i = 0; i < side; i += 8) {
        int y = threadIdx.y + i;
        if (left + x < width && top + y < height) {
            tile[y][x] = in[(top + y) * width + left + x];
        }
    }
    __syncthreads();
    for (int i = 0; i < side; i += 8) {
        int y = threadIdx.y + i;
        if (top + x < height && left + y < width) {
            out[(left + y) * height + top + x] = tile[x][y];
        }
    }
}

//! title: Transpose, coarsened
//! summary: Each thread moves four elements, with their loads in flight together
//! group: Ladders of speed
//! order: 318
//! ladder: transpose
//! size: 160x112
//! block: 32,8
//! per-thread: 1,4
//! arg: out=[height,width]
