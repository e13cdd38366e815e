#include <cuda_pipeline.h>

#include <cstdlib>

extern "C" __global__ void heap(int* out) {
    volatile int* own = (int*)malloc(8);
    own[1] = threadIdx.x;
    out[threadIdx.x] = own[1];
    free((void*)own);
}

extern "C" __global__ void async_copy(const int* in, int* out) {
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[threadIdx.x];
}

__device__ __noinline__ int descend(int depth) { return depth == 1000000 ? 0 : descend(depth + 1) * 3 ^ depth; }
extern "C" __global__ void bottomless(int* out) { *out = descend(*out); }

// Takes several seconds with no backward branch, so it never looks at its deadline.
extern "C" __global__ void sleeper() {
#pragma unroll
    for (int i = 0; i < 5000; ++i) __nanosleep(1000000);
}

struct Four { int values[4]; };
__device__ __noinline__ int get(const int* from) { return *from; }
extern "C" __global__ void foreign(int* out, const __grid_constant__ Four four) {
    int* own = (int*)alloca((threadIdx.x + 1) * sizeof(int));
    own[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = get(own + threadIdx.x) + get(four.values + threadIdx.x);
}
