// Turns a picture into its negative.
__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    // Threads past the edge must do nothing.
    if (col < width && row < height) {
        out[row * width + col] = 255 - in[row * width + col];
    }
}

//! title: Past the edge, mended
//! summary: A guard stops the threads that hang over the edge
//! group: Mended
//! order: 1130
//! size: 76x62
//! block: 16,16
