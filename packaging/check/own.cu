#include <cstdio>

__global__ void squares(int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i * i;
}

int main() {
    int* out = nullptr;
    int last = 0;
    cudaMalloc(&out, 100 * sizeof(int));
    squares<<<4, 32>>>(out, 100);
    cudaMemcpy(&last, out + 99, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(out);
    std::printf("last square: %d\n", last);
}
