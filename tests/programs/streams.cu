// Chunks of pinned memory go through three streams.
#include "check.h"

__global__ void square(int* data, int offset) {
    int i = offset + blockIdx.x * blockDim.x + threadIdx.x;
    data[i] *= data[i];
}

void CUDART_CB announce(void* data) { printf("the last chunk ends with %d\n", *(int*)data); }

int main() {
    const int chunk = 512, chunks = 3, n = chunk * chunks;
    int *host, *device;
    CHECK(cudaHostAlloc(&host, n * sizeof(int), cudaHostAllocDefault));
    CHECK(cudaMalloc(&device, n * sizeof(int)));
    for (int i = 0; i < n; ++i) host[i] = i;
    cudaStream_t streams[chunks];
    cudaEvent_t done;
    CHECK(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
    for (int s = 0; s < chunks; ++s) {
        CHECK(cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking));
        if (s > 0) CHECK(cudaStreamWaitEvent(streams[s], done));
        CHECK(cudaMemcpyAsync(device + s * chunk, host + s * chunk, chunk * sizeof(int), cudaMemcpyHostToDevice, streams[s]));
        square<<<chunk / 128, 128, 0, streams[s]>>>(device, s * chunk);
        CHECK(cudaMemcpyAsync(host + s * chunk, device + s * chunk, chunk * sizeof(int), cudaMemcpyDeviceToHost, streams[s]));
        CHECK(cudaEventRecord(done, streams[s]));
    }
    CHECK(cudaLaunchHostFunc(streams[chunks - 1], announce, host + n - 1));
    long long sum = 0;
    for (int s = 0; s < chunks; ++s) CHECK(cudaStreamSynchronize(streams[s]));
    for (int i = 0; i < n; ++i) sum += host[i];
    printf("sum %lld\n", sum);
    for (int s = 0; s < chunks; ++s) CHECK(cudaStreamDestroy(streams[s]));
    CHECK(cudaFreeHost(host));
}
