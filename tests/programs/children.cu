// nvcc: -rdc=true
// Launches from device code: a recursion, two in a row, a tail launch, a struct as an argument, and one that fails.
#include "check.h"

struct Range {
    int first, count;
};

__global__ void fill(int* out, Range range, char depth) {
    __shared__ int base;
    if (threadIdx.x == 0) base = depth * 1000;
    __syncthreads();
    if (threadIdx.x < range.count) out[range.first + threadIdx.x] = base + range.first + threadIdx.x;
}

__global__ void split(int* out, Range range, int depth) {
    const int left = range.count / 3;
    const Range own = threadIdx.x == 0 ? Range{range.first, left} : Range{range.first + left, range.count - left};
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (own.count <= 16) {
        fill<<<1, 16, 0, stream>>>(out, own, depth);
    } else {
        split<<<1, 2, 0, stream>>>(out, own, depth + 1);
    }
    cudaStreamDestroy(stream);
}

__global__ void change(int* out, int times, int plus) { out[threadIdx.x] = out[threadIdx.x] * times + plus; }

__global__ void report(const int* out) { printf("last: %d %d\n", out[0], out[99]); }

__global__ void in_order(int* out) {
    report<<<1, 1, 0, cudaStreamTailLaunch>>>(out);
    change<<<1, 100>>>(out, 2, 0);
    change<<<1, 100>>>(out, 1, 7);
    printf("launched: %d\n", cudaGetLastError());
    change<<<1, 2000>>>(out, 0, 0);
    const cudaError_t error = cudaGetLastError();
    printf("too large: %d, then %d\n", error, cudaGetLastError());
}

int main() {
    int host[100], *out;
    CHECK(cudaMalloc(&out, sizeof host));
    split<<<1, 2>>>(out, {0, 100}, 0);
    CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 100; i += 9) printf("%d ", host[i]);
    printf("\n");
    in_order<<<1, 1>>>(out);
    CHECK(cudaDeviceSynchronize());
}
