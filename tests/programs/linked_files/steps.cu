#include "../check.h"

__device__ int calls = 100;
__constant__ int weights[4];

static __device__ __noinline__ int helper(int value) { return value * weights[value % 4]; }

__device__ int weighted(int value) {
    atomicAdd(&calls, 1);
    if (value == 3) printf("weighing %d\n", value);
    return helper(value);
}

__global__ void add_calls() { calls += 1000; }

void load_weights() {
    const int host[] = {2, 3, 5, 7};
    CHECK(cudaMemcpyToSymbol(weights, host, sizeof host));
    add_calls<<<1, 1>>>();
}
