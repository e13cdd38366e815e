// Brightens a picture, with one thread for each pixel.
__global__ void scale(const float* in, float* out, int width, int height, float factor) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    // The grid hangs over the right and bottom edges.
    if (col < width && row < height) {
        int i = row * width + col;
        out[i] = factor * in[i];
    }
}

//! title: Scale a picture
//! summary: One thread for each pixel, under a 2D grid
//! group: Pictures
//! order: 40
//! size: 76x62
//! block: 16,16
//! arg: factor=2
