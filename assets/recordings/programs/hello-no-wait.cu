#include <cstdio>

__host__ __device__ int square(int x) { return x * x; }

__device__ int my_id() { return threadIdx.x; }

__global__ void hello() {
    printf("Device: thread %d says %d\n", my_id(), square(7));
}

int main() {
    hello<<<1, 1>>>();
    printf("Host: the CPU says %d\n", square(6));
    return 0;
}
