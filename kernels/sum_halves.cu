// The first half takes in the second, again and again. The block's size must be a power of two.
__global__ void sum_halves(const float* in, float* total, int n) {
    extern __shared__ float cell[];  // One for each thread.
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) {
            cell[t] += cell[t + half];
        }
    }
    if (t == 0) {
        atomicAdd(total, cell[0]);
    }
}

//! title: Sum, by halves
//! summary: The working threads stay together in whole warps
//! group: Ladders of speed
//! order: 326
//! ladder: sum
//! size: 2000
//! block: 256
//! arg: in=iota
//! arg: total=1
