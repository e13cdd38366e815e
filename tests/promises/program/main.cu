// Needs -I include, -D STEP=N and status.cpp. Its argument names a mistake to make, or is its exit status.
#include <base.h>
#include <cstdio>
#include <cstring>
int status_of(const char* argument);

__global__ void add(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] += base + STEP; }
__global__ void endless(volatile int* data) { while (data[0] > 0) {} }

int main(int argc, char** argv) {
    const auto asked = [&](const char* word) { return argc > 1 && strcmp(argv[1], word) == 0; };
    int host[256] = {}, *data;
    cudaMalloc(&data, sizeof host);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    for (int i = 0; i < 5; ++i) add<<<8, 32>>>(data);
    if (asked("endless")) endless<<<1, 1>>>(data);
    if (asked("huge")) cudaMalloc(&data, size_t{3} << 30);
    cudaDeviceSynchronize();
    cudaMemcpy(host, data, asked("short-copy") ? 256 : sizeof host, cudaMemcpyDeviceToHost);
    if (asked("bad-free")) cudaMemset(data, 0, sizeof host);
    cudaFree(data);
    if (asked("bad-free")) cudaFree(host);
    printf("%d\n", host[255]);
    return argc > 1 ? status_of(argv[1]) : 0;
}
