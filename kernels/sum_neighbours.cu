// Each block adds pairs of neighbours, then pairs of pairs, and makes one atomic.
__global__ void sum_neighbours(const float* in, float* total, int n) {
    extern __shared__ float cell[];  // One for each thread.
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (t % (2 * step) == 0 && t + step < blockDim.x) {
            cell[t] += cell[t + step];
        }
    }
    if (t == 0) {
        atomicAdd(total, cell[0]);
    }
}

//! title: Sum, by neighbours
//! summary: A tree in each block, whose working threads lie ever further apart
//! group: Ladders of speed
//! order: 324
//! ladder: sum
//! size: 2000
//! block: 256
//! arg: in=iota
//! arg: total=1
