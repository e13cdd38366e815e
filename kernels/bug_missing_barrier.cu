// Mirrors each row. One block takes a row, with a thread for each pixel.
__global__ void mirror(const float* in, float* out, int width) {
    __shared__ float line[1024];
    int col = threadIdx.x, row = blockIdx.x;
    if (col < width) line[col] = in[row * width + col];
    if (col < width) out[row * width + col] = line[width - 1 - col];
}

//! title: Too early
//! summary: Threads pass pixels to each other through shared memory
//! group: Find the bug
//! order: 160
//! mended: mended_missing_barrier
//! size: 96x64
//! grid: 64
//! block: 96
//! arg: in=picture
//! arg: width=96
