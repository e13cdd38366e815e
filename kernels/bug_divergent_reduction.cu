// Each block adds up its own stretch of the input. The block size is a power of two.
__global__ void sum(const float* in, float* sums, int n) {
    __shared__ float cell[1024];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) {
            cell[t] += cell[t + step];
        }
        __syncthreads();
    }
    if (t == 0) {
        sums[blockIdx.x] = cell[0];
    }
}

//! title: Idle lanes
//! summary: The sums are right, but most lanes wait
//! group: Find the bug
//! order: 180
//! mended: mended_divergent_reduction
//! size: 2048
//! block: 256
//! arg: in=iota
//! arg: sums=[blocks]
