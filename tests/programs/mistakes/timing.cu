// Work in two streams, for the model of when it runs. The word chooses which.
#include <cstdio>
#include <string>

__global__ void stir(unsigned* data) {
    unsigned value = threadIdx.x;
    for (int step = 0; step < 4000; ++step) value = value * value + 1;
    if (blockIdx.x == 0) data[threadIdx.x] = value;
}

int main(int, char** words) {
    const std::string how = words[1];
    const int bytes = 4 << 20;
    unsigned *pinned, *pageable = new unsigned[bytes / 4](), *device[2];
    cudaStream_t streams[2];
    cudaEvent_t start, end;
    cudaMallocHost(&pinned, 2 * bytes);
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    for (int i = 0; i < 2; ++i) {
        cudaMalloc(&device[i], bytes);
        cudaStreamCreateWithPriority(&streams[i], 0, how == "urgent" ? -i : 0);
    }
    if (how == "no-edge") {
        cudaGraph_t graph;
        cudaGraphExec_t ready;
        cudaGraphNode_t node;
        void* arguments[] = {&device[0]};
        cudaKernelNodeParams launch{(void*)stir, 1, 32, 0, arguments};
        cudaGraphCreate(&graph, 0);
        for (int i = 0; i < 2; ++i) cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
        cudaGraphInstantiate(&ready, graph);
        return cudaGraphLaunch(ready, streams[0]);
    }
    cudaEventRecord(start);
    for (int i = 0; i < 2; ++i) {
        if (how == "pinned") cudaMemcpyAsync(device[i], pinned, bytes, cudaMemcpyHostToDevice, streams[i]);
        if (how == "pageable") cudaMemcpyAsync(device[i], pageable, bytes, cudaMemcpyHostToDevice, streams[i]);
        stir<<<how == "full" || how == "urgent" ? 64 : 2, 256, 0, how == "default" && i == 1 ? 0 : streams[i]>>>(device[i]);
    }
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, end);
    printf("%.0f\n", milliseconds * 1e6);
}
