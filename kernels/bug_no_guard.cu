// Turns a picture into its negative.
__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    out[row * width + col] = 255 - in[row * width + col];
}

//! title: Past the edge
//! summary: The picture looks right, yet the kernel is wrong
//! group: Find the bug
//! order: 130
//! mended: mended_no_guard
//! size: 76x62
//! block: 16,16
