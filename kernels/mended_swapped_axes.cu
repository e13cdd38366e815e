// Turns a picture into its negative. x runs along a row, so the width comes first:
//     dim3 grid((width + 15) / 16, (height + 15) / 16);
__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        out[row * width + col] = 255 - in[row * width + col];
    }
}

//! title: Half a picture, mended
//! summary: The grid takes x from the width and y from the height
//! group: Mended
//! order: 1150
//! size: 120x60
//! block: 16,16
