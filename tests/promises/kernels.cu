// Kernels that show what they were given.
#include <cstdio>
struct Matrix { int width, height; float* elements; };
__constant__ float weights[3];
__device__ int total = 40;

__global__ void floats(float* data) {}
__global__ void bytes(unsigned char* data) {}
__global__ void pixels(uchar4* data) {}
__global__ void untyped(void* data) {}
__global__ void sized(float* data, int width, int height) {}
__global__ void scalars(int whole, float real, int bits, bool flag, float* pointer) {
    printf("%d %g %d %d %d", whole, real, bits, flag, pointer == nullptr);
}
__global__ void fields(Matrix m, int2 offset) { printf("%d %g %d %d", m.width, m.elements[1], offset.x, offset.y); }
__global__ void globals() { printf("%g %g %g %d", weights[0], weights[1], weights[2], total++); }
__global__ void overloaded(int value) { printf("int"); }
__global__ void overloaded(float value) { printf("float"); }
template <typename T>
__global__ void generic(T* data) { *data = sizeof(T); }
__global__ void endless(volatile int* flag) { while (*flag == 0) {} }
__global__ void flood() { for (int i = 0; i < 5000; ++i) printf("%4096d", i); }
int main() {}
