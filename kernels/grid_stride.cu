// y = a * x + y for any n, whatever the size of the grid.
__global__ void saxpy(float a, const float* x, float* y, int n) {
    int stride = gridDim.x * blockDim.x;  // All the threads there are.
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        y[i] = a * x[i] + y[i];
    }
}

//! title: Grid-stride loop
//! summary: A small grid walks along a long vector
//! group: First steps
//! order: 30
//! size: 2000
//! grid: 4
//! block: 64
//! arg: a=2
//! arg: x=iota
//! arg: y=ones
