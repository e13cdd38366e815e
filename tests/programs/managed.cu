// Managed memory, used in turn by host and device. PINNED_TWIN gives the same program without managed memory.
#include <cmath>
#include <iostream>

#ifdef PINNED_TWIN
#define cudaMallocManaged cudaMallocHost
#define cudaFree cudaFreeHost
#endif

struct Line { float* x; float* y; int n; };

__global__ void wave(Line* line, float gain) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < line->n; i += gridDim.x * blockDim.x)
        line->y[i] += gain * sinf(line->x[i]);
}

int main() {
    Line* line;
    cudaMallocManaged(&line, sizeof(Line));
    line->n = 3000;
    cudaMallocManaged(&line->x, line->n * sizeof(float));
    cudaMallocManaged(&line->y, line->n * sizeof(float));
    for (int i = 0; i < line->n; ++i) line->x[i] = i * 0.001f, line->y[i] = 1;
    for (int round = 1; round <= 2; ++round) {
        wave<<<4, 128>>>(line, round);
        cudaDeviceSynchronize();
        printf("round %d: %.4f %.4f\n", round, line->y[500], line->y[2999]);
        line->y[500] = 0;
    }
    cudaFree(line->x);
    cudaFree(line->y);
    cudaFree(line);
}
