// Halves the brightness of a square picture.
__global__ void darken(const float* in, float* out, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < n && row < n) {
        out[row * n + col] = 0.5f * in[row * n + col];
    }
}

//! title: Eight times the traffic
//! summary: The picture is right, but memory works far too hard
//! group: Find the bug
//! order: 190
//! mended: mended_strided_access
//! size: 96x96
//! block: 32,8
