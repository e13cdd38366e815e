// More threads and elements than a capture holds, then one small launch, many times over.
#include "check.h"

__global__ void mark(unsigned char* values, size_t count) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) values[i] = i % 253;
}

__global__ void add(const unsigned char* values, size_t step, int* sums, int round) {
    sums[threadIdx.x] += values[threadIdx.x * step] + round;
}

int main() {
    const size_t count = (size_t(1) << 26) + 1000;
    unsigned char* values;
    int host[4], *sums;
    CHECK(cudaMalloc(&values, count));
    CHECK(cudaMalloc(&sums, sizeof host));
    CHECK(cudaMemset(sums, 0, sizeof host));
    mark<<<count / 256 + 1, 256>>>(values, count);
    for (int round = 0; round < 20; ++round) add<<<1, 4>>>(values, (count - 1) / 3, sums, round / 4);
    CHECK(cudaMemcpy(host, sums, sizeof host, cudaMemcpyDeviceToHost));
    printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
}
