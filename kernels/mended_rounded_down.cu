// Turns a picture into its negative. The host rounds the grid up:
//     dim3 grid((width + 15) / 16, (height + 15) / 16);
__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        out[row * width + col] = 255 - in[row * width + col];
    }
}

//! title: Black strips, mended
//! summary: The grid is rounded up
//! group: Mended
//! order: 1140
//! size: 100x70
//! block: 16,16
