// Each block counts in a copy of its own, and then adds that to the whole.
__global__ void histogram_shared(const unsigned char* in, int* bins, int n) {
    __shared__ int own[64];
    for (int bin = threadIdx.x; bin < 64; bin += blockDim.x) {
        own[bin] = 0;
    }
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&own[in[i] / 4], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < 64; bin += blockDim.x) {
        atomicAdd(&bins[bin], own[bin]);
    }
}

//! title: Histogram, private
//! summary: Each block has its own counters in shared memory
//! group: Ladders of speed
//! order: 334
//! ladder: histogram
//! size: 76x62
//! block: 256
//! arg: in=picture
//! arg: bins=64
