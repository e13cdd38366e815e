// nvcc: -rdc=true
// Device functions and variables that another file defines.
#include "../check.h"

extern __device__ int calls;
extern __constant__ int weights[4];
__device__ int weighted(int value);
void load_weights();
float norm(float value);

static __device__ __noinline__ int helper(int value) { return value + 1; }

__global__ void apply(int* out) { out[threadIdx.x] = weighted(helper(threadIdx.x)) + weights[3]; }

__global__ void tell() { printf("%d calls\n", calls); }

int main() {
    int host[8], *out;
    CHECK(cudaMalloc(&out, sizeof host));
    load_weights();
    apply<<<1, 8>>>(out);
    tell<<<1, 1>>>();
    CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (const int value : host) printf("%d ", value);
    printf("%g\n", norm(3));
}
