// A fork and a join are captured once, and launched three times.
#include <cstdio>

__global__ void stir(unsigned* data, int steps) {
    unsigned value = data[blockIdx.x * blockDim.x + threadIdx.x];
    for (int step = 0; step < steps; ++step) value = value * value + 1;
    data[blockIdx.x * blockDim.x + threadIdx.x] = value & 255;
}

int main() {
    const int blocks = 400, n = blocks * 256;
    unsigned *left, *right, last;
    cudaMalloc(&left, n * sizeof(unsigned));
    cudaMalloc(&right, n * sizeof(unsigned));
    cudaStream_t first, second;
    cudaEvent_t forked, joined;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&forked);
    cudaEventCreate(&joined);

    cudaGraph_t graph;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(left, 0, n * sizeof(unsigned), first);
    cudaMemsetAsync(right, 0, n * sizeof(unsigned), first);
    cudaEventRecord(forked, first);
    cudaStreamWaitEvent(second, forked);
    stir<<<blocks, 256, 0, first>>>(left, 2000);
    stir<<<blocks, 256, 0, second>>>(right, 1000);
    cudaEventRecord(joined, second);
    cudaStreamWaitEvent(first, joined);
    cudaStreamEndCapture(first, &graph);

    cudaGraphExec_t ready;
    cudaGraphInstantiate(&ready, graph);
    for (int i = 0; i < 3; ++i) cudaGraphLaunch(ready, first);
    cudaMemcpy(&last, right, sizeof last, cudaMemcpyDeviceToHost);
    printf("The result is %u\n", last);
    return 0;
}
