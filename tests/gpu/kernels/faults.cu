// Kernels that a GPU would not survive, or whose faults it would not notice.
#include <cassert>

#define KERNEL extern "C" __global__ void

KERNEL slope(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 1] - in[i - 1];
}

KERNEL stray(int* out, long long jump) { out[threadIdx.x * jump] = 1; }

KERNEL odd_address(unsigned char* out, int skip) { reinterpret_cast<unsigned*>(out + skip)[threadIdx.x] = 7; }

KERNEL stray_atomic(int* out, int* seen) { seen[threadIdx.x] = atomicAdd(out + threadIdx.x, 1) + 1; }

KERNEL small_tile(int* out) {
    __shared__ int first[16], second[64];
    second[threadIdx.x] = 3;
    first[threadIdx.x] = 4;
    __syncthreads();
    out[threadIdx.x] = first[threadIdx.x ^ 1] + second[threadIdx.x ^ 1];
}

KERNEL small_room(int* out) {
    extern __shared__ int room[];
    room[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = room[threadIdx.x ^ 1];
}

KERNEL small_frame(int* out, int step) {
    volatile int own[8];
    for (int k = 0; k < 8; ++k) own[k] = k;
    own[threadIdx.x * step] = 9;
    out[threadIdx.x] = own[1];
}

__constant__ int weights[4] = {1, 2, 3, 4};
KERNEL small_table(int* out) { out[threadIdx.x] = weights[threadIdx.x]; }

__device__ __noinline__ void put(int* to, int value) { *to = value; }
KERNEL stray_anywhere(int* out, int reach) {
    __shared__ int tile[4];
    int own[4] = {};
    put(threadIdx.x == 0 ? tile + reach : threadIdx.x == 1 ? own + reach : out + reach, 1);
    out[threadIdx.x] = own[threadIdx.x % 4];
}

KERNEL picky(int* out) {
    assert(threadIdx.x % 32 != 17);
    if (threadIdx.x == 40) __trap();
    assert(threadIdx.x != 50);
    __syncthreads();
    out[threadIdx.x] = 1;
}

__device__ __noinline__ int doubled(int x) { return 2 * x; }
__device__ int (*operations[2])(int) = {doubled, nullptr};
KERNEL null_call(int* out) { out[threadIdx.x] = operations[threadIdx.x % 2](5); }

KERNEL endless(volatile int* flag) {
    int seen = 0;
    while (seen == 0) {
        seen = __shfl_sync(0xffffffff, *flag, 0);
        __syncthreads();
    }
}

// One lane never arrives where the others wait for it.
KERNEL left_waiting(volatile int* flag) {
    if (threadIdx.x == 33) while (*flag == 0) __nanosleep(100000);
    __syncthreads();
    flag[1] = __shfl_sync(0xffffffff, threadIdx.x, 1) > 1000;
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
KERNEL recursive(int* out) { out[threadIdx.x] = fibonacci(threadIdx.x); }

KERNEL endless_atomics(float* total, int at) {
#pragma unroll 16
    for (unsigned i = threadIdx.x; i != ~0u; ++i) atomicAdd(total + at, 1.0f);
}

__global__ void wrong_mask(int* out, unsigned mask) {
    __syncwarp(0xff);
    out[threadIdx.x] = __popc(__ballot_sync(mask, true)) + 100 * __shfl_sync(0xffff, threadIdx.x, threadIdx.x < 16 ? 3 : threadIdx.x);
}
