// Turns a picture into its negative. The host launches it with
//     dim3 grid(width / 16, height / 16);
__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        out[row * width + col] = 255 - in[row * width + col];
    }
}

//! title: Black strips
//! summary: Two edges of the picture stay black
//! group: Find the bug
//! order: 140
//! mended: mended_rounded_down
//! size: 100x70
//! block: 16,16
//! grid: 6,4
