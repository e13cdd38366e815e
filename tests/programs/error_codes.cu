// Mistakes that the runtime answers with an error code, after which it carries on.
#include "check.h"

__global__ void touch(int* p) { *p = 1; }
__global__ void __launch_bounds__(64) bounded(int* p) { *p = 1; }
__constant__ int weights[4];

#define LAUNCH(...) __VA_ARGS__; printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()))

int main() {
    int host[8] = {}, other[8], *device, *none;
    CHECK(cudaMalloc(&device, sizeof host));
    LAUNCH(touch<<<1, 1025>>>(device));
    LAUNCH(touch<<<0, 1>>>(device));
    LAUNCH(touch<<<dim3(1, 65536), 1>>>(device));
    LAUNCH(touch<<<1, dim3(1, 1, 65)>>>(device));
    LAUNCH(touch<<<1, 1, 50000>>>(device));
    LAUNCH(bounded<<<1, 65>>>(device));
    SHOW(cudaFuncSetAttribute(touch, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000));
    LAUNCH(touch<<<1, 1, 50000>>>(device));
    touch<<<1, 2000>>>(device);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&none, 1ull << 50));
    SHOW(cudaMemcpy(host, device, sizeof host, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(other, host, sizeof host, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(device + 1, host, sizeof host, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToSymbol(weights, host, sizeof host));
    SHOW(cudaMemcpyToSymbol(other, host, 4));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaSetDevice(9));
    cudaEvent_t unrecorded;
    float ms;
    CHECK(cudaEventCreate(&unrecorded));
    SHOW(cudaEventElapsedTime(&ms, unrecorded, unrecorded));
    SHOW(cudaFree(host));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(device));
    SHOW(cudaFree(device));
    printf("%s\n", cudaGetErrorString(cudaGetLastError()));
}
