// c = a * b for n x n matrices, with a thread for each element of c.
__global__ void matmul_coalesced(const float* a, const float* b, float* c, int n) {
    // Neighbouring threads take neighbouring columns.
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += a[row * n + k] * b[k * n + col];
        }
        c[row * n + col] = sum;
    }
}

//! title: Matrix product, coalesced
//! summary: The same with x and y swapped, so that a warp runs along a row
//! group: Ladders of speed
//! order: 304
//! ladder: matmul
//! size: 56x56
//! block: 16,16
//! arg: a=random
//! arg: b=random
