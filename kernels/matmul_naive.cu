// c = a * b for n x n matrices, with a thread for each element of c.
__global__ void matmul_naive(const float* a, const float* b, float* c, int n) {
    // Neighbouring threads take neighbouring rows.
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += a[row * n + k] * b[k * n + col];
        }
        c[row * n + col] = sum;
    }
}

//! title: Matrix product, naive
//! summary: A warp runs down a column, and its loads lie far apart
//! group: Ladders of speed
//! order: 302
//! ladder: matmul
//! ladder-arg: a=768x768:random
//! size: 56x56
//! block: 16,16
//! arg: a=random
//! arg: b=random
