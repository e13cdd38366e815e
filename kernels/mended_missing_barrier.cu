// Mirrors each row. One block takes a row, with a thread for each pixel.
__global__ void mirror(const float* in, float* out, int width) {
    __shared__ float line[1024];
    int col = threadIdx.x, row = blockIdx.x;
    if (col < width) line[col] = in[row * width + col];
    __syncthreads();  // Wait until the whole row is there.
    if (col < width) out[row * width + col] = line[width - 1 - col];
}

//! title: Too early, mended
//! summary: A barrier lies between writing and reading
//! group: Mended
//! order: 1160
//! size: 96x64
//! grid: 64
//! block: 96
//! arg: in=picture
//! arg: width=96
