// Adds up the input, with an atomic for each number.
__global__ void sum_atomic(const float* in, float* total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, in[i]);
    }
}

//! title: Sum, by atomics
//! summary: Every thread adds to the same word
//! group: Ladders of speed
//! order: 322
//! ladder: sum
//! ladder-arg: in=4194304:ones
//! size: 2000
//! block: 256
//! arg: in=iota
//! arg: total=1
