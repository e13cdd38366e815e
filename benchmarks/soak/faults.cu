// What the soak opens besides the examples: kernels that go wrong, and a program that launches two of them.
#include <cassert>
#include <cstdio>

__global__ void wild_write(int* out) { out[(blockIdx.x * blockDim.x + threadIdx.x) * 1000003LL] = 1; }
__global__ void odd_address(char* out) { *reinterpret_cast<int*>(out + threadIdx.x) = 1; }
__global__ void failed_assert(const int* in) { assert(in[threadIdx.x] < 5); }
__global__ void endless(volatile int* out) {
    while (out[threadIdx.x] == 0) continue;
}
__global__ void shared_overrun(int* out) {
    __shared__ int tile[8];
    tile[threadIdx.x] = 1;
    out[threadIdx.x] = tile[threadIdx.x / 2];
}
__global__ void chatter() { printf("%%s %d of %d\n", threadIdx.x, blockIdx.x); }

// The probes cannot guard recursion, so on a GPU this runs in a child process.
__device__ __noinline__ int paths(int n) { return n < 2 ? 1 : paths(n - 1) + paths(n - 2); }
__global__ void recursive(int* out) { out[threadIdx.x] = paths(threadIdx.x % 6); }

int main() {
    int* data = nullptr;
    cudaMalloc(&data, 64 * sizeof(int));
    chatter<<<2, 3>>>();
    shared_overrun<<<1, 64>>>(data);
    return cudaDeviceSynchronize();
}
