// Each block adds up its own stretch of the input. The block size is a power of two.
__global__ void sum(const float* in, float* sums, int n) {
    __shared__ float cell[1024];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    // The working threads are neighbours, so whole warps work or rest.
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) {
            cell[t] += cell[t + step];
        }
        __syncthreads();
    }
    if (t == 0) {
        sums[blockIdx.x] = cell[0];
    }
}

//! title: Idle lanes, mended
//! summary: The working threads stay together in whole warps
//! group: Mended
//! order: 1180
//! size: 2048
//! block: 256
//! arg: in=iota
//! arg: sums=[blocks]
