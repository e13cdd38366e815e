// Counts the pixels in each of 64 bands of brightness, straight in global memory.
__global__ void histogram_global(const unsigned char* in, int* bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&bins[in[i] / 4], 1);
    }
}

//! title: Histogram, global
//! summary: All threads queue for the same 64 counters
//! group: Ladders of speed
//! order: 332
//! ladder: histogram
//! ladder-arg: in=2048x2048:picture
//! size: 76x62
//! block: 256
//! arg: in=picture
//! arg: bins=64
