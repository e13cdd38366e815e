constexpr int side = 32;  // Of the largest block that this kernel can use.

// A block turns its piece in shared memory, so that reads and writes both run along rows.
__global__ void transpose_tiled(const float* in, float* out, int width, int height) {
    __shared__ float tile[side][side + 1];  // The spare column spreads a column over all banks.
    int left = blockIdx.x * blockDim.x, top = blockIdx.y * blockDim.y;

    int col = left + threadIdx.x, row = top + threadIdx.y;
    if (col < width && row < height) {
        tile[threadIdx.y][threadIdx.x] = in[row * width + col];
    }
    __syncthreads();

    // The same threads, now counted down the columns of the piece.
    int id = threadIdx.y * blockDim.x + threadIdx.x;
    int x = id / blockDim.y, y = id % blockDim.y;
    if (left + x < width && top + y < height) {
        out[(left + x) * height + top + y] = tile[y][x];
    }
}

//! title: Transpose, tiled
//! summary: Shared memory turns each tile, so both sides are coalesced
//! group: Ladders of speed
//! order: 316
//! ladder: transpose
//! size: 160x112
//! block: 32,32
//! arg: out=[height,width]
