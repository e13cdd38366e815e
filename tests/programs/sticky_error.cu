// A kernel's fault shows when the host next waits, and then never goes away.
#include <cassert>

#include "check.h"

__global__ void picky(int* p) { assert(*p == 1); }

int main() {
    int *device, *more, host;
    CHECK(cudaMalloc(&device, 4));
    CHECK(cudaMemset(device, 0, 4));
    picky<<<1, 1>>>(device);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&more, 4));
    SHOW(cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost));
    picky<<<1, 1>>>(device);
    SHOW(cudaGetLastError());
    SHOW(cudaFree(device));
}
