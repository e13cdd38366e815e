// Each block adds up its own stretch of the input.
__global__ void reduction(const float* in, float* sums, int n) {
    extern __shared__ float cell[];  // One for each thread.
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();

    // The first half takes in the second, so the working threads stay together in whole warps.
    for (int left = blockDim.x; left > 1; left = (left + 1) / 2) {
        int half = (left + 1) / 2;
        if (t + half < left) {
            cell[t] += cell[t + half];
        }
        __syncthreads();
    }
    if (t == 0) {
        sums[blockIdx.x] = cell[0];
    }
}

//! title: Reduction
//! summary: Each block halves its numbers until one sum is left
//! group: Memory and cooperation
//! order: 120
//! size: 2000
//! block: 256
//! arg: in=iota
//! arg: sums=[blocks]
