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
