// Loops whose launches are the same, or differ only in what a pointer leads to.
#include <cstdio>

__global__ void add(int* sums, int amount) { sums[blockIdx.x * blockDim.x + threadIdx.x] += amount; }

__global__ void count(int* counter) {
    if (++*counter % 700 == 0) printf("reached %d\n", *counter);
}

void print(const int* sums) {
    int host[64];
    cudaMemcpy(host, sums, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d\n", host[0], host[63]);
}

int main() {
    int *sums, *counter;
    cudaMalloc(&sums, 64 * sizeof(int));
    cudaMalloc(&counter, sizeof(int));
    cudaMemset(sums, 0, 64 * sizeof(int));
    cudaMemset(counter, 0, sizeof(int));

    for (int i = 0; i < 2500; ++i) {
        add<<<2, 32>>>(sums, 1);
        if (cudaGetLastError() != cudaSuccess) return 1;
    }
    print(sums);
    for (int i = 0; i < 300; ++i) add<<<2, 32>>>(sums, i / 100);
    print(sums);
    for (int i = 0; i < 200; ++i) add<<<i < 150 ? 2 : 1, 32>>>(sums, 1);
    print(sums);
    for (int i = 0; i < 1500; ++i) count<<<1, 1>>>(counter);
    cudaDeviceSynchronize();
    for (int i = 0; i < 50; ++i) add<<<2, 32>>>(sums, 1);
}
