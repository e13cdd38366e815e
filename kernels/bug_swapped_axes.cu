// Turns a picture into its negative. The host launches it with
//     dim3 grid((height + 15) / 16, (width + 15) / 16);
__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        out[row * width + col] = 255 - in[row * width + col];
    }
}

//! title: Half a picture
//! summary: It worked on a square picture
//! group: Find the bug
//! order: 150
//! mended: mended_swapped_axes
//! size: 120x60
//! block: 16,16
//! grid: 4,8
