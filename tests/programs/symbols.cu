// Constant memory, device variables and a histogram with dynamic shared memory.
#include "check.h"

__constant__ char text[64];
__device__ unsigned letters[26];
static __device__ int total = 100;

__global__ void count(int length) {
    extern __shared__ unsigned local[];
    if (threadIdx.x < 26) local[threadIdx.x] = 0;
    __syncthreads();
    if (threadIdx.x < length && text[threadIdx.x] != ' ') atomicAdd(&local[text[threadIdx.x] - 'a'], 1);
    __syncthreads();
    if (threadIdx.x < 26) atomicAdd(&letters[threadIdx.x], local[threadIdx.x]), atomicAdd(&total, local[threadIdx.x]);
}

int main() {
    const char words[] = "many threads run one small program at once";
    CHECK(cudaMemcpyToSymbol(text, words, sizeof words));
    void* address;
    size_t size;
    CHECK(cudaGetSymbolAddress(&address, letters));
    CHECK(cudaGetSymbolSize(&size, letters));
    CHECK(cudaMemset(address, 0, size));
    count<<<2, 64, 26 * sizeof(unsigned)>>>(sizeof words - 1);
    unsigned n;
    int all;
    CHECK(cudaMemcpyFromSymbol(&n, letters, sizeof n, ('n' - 'a') * sizeof n));
    CHECK(cudaMemcpyFromSymbol(&all, total, sizeof all));
    printf("%zu bytes, %u times n, total %d\n", size, n, all);
}
