// Kernels with every kind of parameter.
#include <cuda_fp16.h>
#include <cstdio>
struct Matrix { int width, height; float* elements; };
struct Particle { float mass; char kind; };
__constant__ float weights[3];
__device__ int calls = 40;

__global__ void by_struct(Matrix m, float2 add) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < m.width && row < m.height) m.elements[row * m.width + col] += add.x * add.y;
}
__global__ void scalars(bool flag, char c, unsigned long long big, double d, __half h, Particle* p) {
    printf("%d %d %llu %g %g %d", flag, c, big, d, (double)(float)h, p == nullptr);
}
__global__ void variables(float* out) { *out = weights[0] + 10 * weights[2] + atomicAdd(&calls, 2); }
template <typename T, int Step = 3>
__global__ void stepped(T* out, int numElements) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < numElements) out[i] = i * Step;
}
namespace inner {
static __global__ void product(const float* A, const float* B, float* C, int M, int N, int K) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= M || col >= N) return;
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
}
}
int main() { inner::product<<<1, 1>>>(0, 0, 0, 0, 0, 0); }
