// Each block turns its stretch of the input into running totals.
__global__ void scan(const int* in, int* out, int n) {
    extern __shared__ int cell[];  // One for each thread.
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();

    for (int reach = 1; reach < blockDim.x; reach *= 2) {
        int left = t >= reach ? cell[t - reach] : 0;
        __syncthreads();  // All have read before any writes.
        if (t >= reach) cell[t] += left;
        __syncthreads();
    }
    if (i < n) out[i] = cell[t];
}

//! title: Scan
//! summary: Running totals, in rounds that reach twice as far each time
//! group: Memory and cooperation
//! order: 125
//! size: 64
//! block: 16
//! arg: in=iota
