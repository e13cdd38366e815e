// Row y of the input becomes column y of the output.
__global__ void transpose_naive(const float* in, float* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        // Neighbouring threads write a whole row apart.
        out[col * height + row] = in[row * width + col];
    }
}

//! title: Transpose, naive
//! summary: Reads run along a row, writes down a column
//! group: Ladders of speed
//! order: 312
//! ladder: transpose
//! ladder-arg: in=2048x2048:picture
//! size: 160x112
//! block: 32,8
//! arg: out=[height,width]
