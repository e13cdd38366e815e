// Each thread counts 16 pixels, so there are fewer copies to add up.
__global__ void histogram_coarse(const unsigned char* in, int* bins, int n) {
    __shared__ int own[64];
    for (int bin = threadIdx.x; bin < 64; bin += blockDim.x) {
        own[bin] = 0;
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
        int i = (blockIdx.x * 16 + k) * blockDim.x + threadIdx.x;
        if (i < n) {
            atomicAdd(&own[in[i] / 4], 1);
        }
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < 64; bin += blockDim.x) {
        atomicAdd(&bins[bin], own[bin]);
    }
}

//! title: Histogram, coarsened
//! summary: Sixteen pixels for each thread, and a sixteenth of the copies
//! group: Ladders of speed
//! order: 336
//! ladder: histogram
//! per-thread: 16
//! size: 76x62
//! block: 256
//! arg: in=picture
//! arg: bins=64
