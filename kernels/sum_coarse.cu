// Each thread first adds up many numbers by itself. The block must be whole warps.
__global__ void sum_coarse(const float* in, float* total, int n) {
    __shared__ float of_warp[32];
    int t = threadIdx.x, first = blockIdx.x * blockDim.x * 16 + t;
    float sum = 0;
    for (int k = 0; k < 16; ++k) {
        int i = first + k * blockDim.x;
        sum += i < n ? in[i] : 0;
    }
    for (int half = 16; half > 0; half /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, half);
    }
    if (t % 32 == 0) {
        of_warp[t / 32] = sum;
    }
    __syncthreads();
    if (t == 0) {
        for (int warp = 1; warp < blockDim.x / 32; ++warp) {
            sum += of_warp[warp];
        }
        atomicAdd(total, sum);
    }
}

//! title: Sum, coarsened
//! summary: Sixteen numbers for each thread, and shuffles in place of the tree
//! group: Ladders of speed
//! order: 328
//! ladder: sum
//! size: 10000
//! block: 256
//! per-thread: 16
//! arg: in=ones
//! arg: total=1
