// Counts the pixels in each of 16 bands of brightness.
__global__ void histogram(const unsigned char* in, int* bins, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int band = in[row * width + col] / 16;
        atomicAdd(&bins[band], 1);  // Read, add and write as one step.
    }
}

//! title: Lost counts, mended
//! summary: An atomic makes each count one step
//! group: Mended
//! order: 1170
//! size: 76x62
//! block: 16,16
//! arg: bins=16
