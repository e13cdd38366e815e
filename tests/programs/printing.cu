// What a kernel prints appears when the host waits for it.
#include <cstdio>

__device__ const char* parity(int n) { return n % 2 ? "odd" : "even"; }
__global__ void greet(int round) { printf("round %d, lane %2d is %-4s %5.2f\n", round, threadIdx.x, parity(threadIdx.x), threadIdx.x / 3.0f); }

int main(int argc, char**) {
    printf("before\n");
    greet<<<1, 3>>>(argc);
    printf("launched\n");
    cudaDeviceSynchronize();
    printf("after\n");
    return 3;
}
