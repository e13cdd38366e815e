// c = a + b, with one thread for each element.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The grid is rounded up, so the last block has threads with nothing to do.
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

//! title: Vector add
//! summary: One thread for each element, and a guard for those left over
//! group: First steps
//! order: 20
//! size: 1000
//! block: 128
//! arg: a=iota
//! arg: b=ones
