// Four chunks go to the device, are worked on, and come back: all in one stream, or each in its own.
#include <cstdio>
#include <cstdlib>

__global__ void stir(unsigned* data, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned value = data[i];
        for (int step = 0; step < 200; ++step) value = value * value + 1;
        data[i] = value & 255;
    }
}

int main(int count, char** words) {
    const int lanes = count > 1 ? atoi(words[1]) : 4, chunks = 4, n = 1 << 18;
    const int bytes = n * sizeof(unsigned);
    unsigned *host, *device[chunks];
    cudaStream_t streams[chunks];
    cudaMallocHost(&host, chunks * bytes);
    for (int i = 0; i < chunks * n; ++i) host[i] = i / 512;
    for (int c = 0; c < chunks; ++c) cudaMalloc(&device[c], bytes);
    for (int s = 0; s < lanes; ++s) cudaStreamCreate(&streams[s]);

    for (int c = 0; c < chunks; ++c) {
        cudaStream_t stream = streams[c % lanes];
        cudaMemcpyAsync(device[c], host + c * n, bytes, cudaMemcpyHostToDevice, stream);
        stir<<<64, 256, 0, stream>>>(device[c], n);
        cudaMemcpyAsync(host + c * n, device[c], bytes, cudaMemcpyDeviceToHost, stream);
    }
    cudaDeviceSynchronize();
    printf("The last result is %u\n", host[chunks * n - 1]);
    return 0;
}

//! title: Streams
//! summary: A whole program whose copies and kernels overlap; run it from GPU, Program
//! group: The rest of the hierarchy
//! order: 410
//! size: 4096
//! block: 256
//! arg: data=iota
