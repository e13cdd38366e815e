// Halves the brightness of a square picture.
__global__ void darken(const float* in, float* out, int n) {
    // The lanes of a warp differ in x, so x must run along a row.
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < n && row < n) {
        out[row * n + col] = 0.5f * in[row * n + col];
    }
}

//! title: Eight times the traffic, mended
//! summary: Neighbouring lanes touch neighbouring addresses
//! group: Mended
//! order: 1190
//! size: 96x96
//! block: 32,8
