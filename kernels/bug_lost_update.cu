// Counts the pixels in each of 16 bands of brightness.
__global__ void histogram(const unsigned char* in, int* bins, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int band = in[row * width + col] / 16;
        bins[band] = bins[band] + 1;
    }
}

//! title: Lost counts
//! summary: The bins add up to fewer pixels than there are
//! group: Find the bug
//! order: 170
//! mended: mended_lost_update
//! size: 76x62
//! block: 16,16
//! arg: bins=16
