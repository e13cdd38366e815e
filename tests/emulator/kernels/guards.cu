// Kernels that go wrong.
#include <cassert>

__global__ void slope(const int* in, int* out) {
    const int i = threadIdx.x;
    out[i] = in[i + 1] - in[i - 1];  // Both ends.
}

__global__ void stray(int* out, long long jump) { out[threadIdx.x * jump] = 1; }

__global__ void odd(char* out, int skip) { reinterpret_cast<int*>(out + skip)[threadIdx.x] = -1; }

__global__ void neighbours(int* out) {
    __shared__ int first[32], second[32];
    second[threadIdx.x] = 5;
    __syncthreads();
    first[threadIdx.x + 1] = 1;  // Into the next array.
    __syncthreads();
    out[threadIdx.x] = second[threadIdx.x] + 0 * first[out[0]];
    if (out[1] == 99) out[2] = first[out[3]];
}

__global__ void dynamic(int* out) {
    extern __shared__ int cells[];
    cells[threadIdx.x] = 1;  // Beyond the launch's bytes.
    __syncthreads();
    out[0] = cells[0];
}

__global__ void own_array(int* out, int stride) {
    int cells[8];
    for (int i = 0; i < 8; ++i) cells[i] = i + 1;
    out[threadIdx.x] = cells[threadIdx.x * stride];  // Past the frame.
}

__constant__ int weights[4] = {1, 2, 3, 4};
__global__ void weigh(int* out) { out[threadIdx.x] = weights[threadIdx.x]; }

__global__ void library(int* out) {
    atomicAdd(out + threadIdx.x, 1);  // In a header's function.
}

__global__ void picky(int* out) {
    assert(threadIdx.x % 16 != 5);
    out[threadIdx.x] = 1;
}

__global__ void endless(volatile int* out) {
    if (threadIdx.x >= 40) for (;;) out[1] = out[0] + 1;  // For ever.
    __syncthreads();
}

__global__ void deadlock(int* out) {
    if (threadIdx.x < 16) __syncwarp();
    else __syncthreads();
    out[threadIdx.x] = 1;
}

__device__ __noinline__ int descend(int n) { return n < 0 ? 0 : descend(n + 1) * descend(n + 2) + 1; }
__global__ void bottomless(int* out) { out[0] = descend(out[0]); }

__global__ void textured(cudaTextureObject_t picture, float* out) {
    out[0] = texCubemap<float>(picture, 1, 0, 0);  // Unsupported.
}
