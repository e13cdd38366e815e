// Kernels whose writer maps, records and counts are compared between the engines.
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void

__device__ int number() { return blockIdx.x * blockDim.x + threadIdx.x; }

KERNEL twice(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = 2 * in[y * width + x];
}

KERNEL volume(unsigned* out, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < nx && y < ny && z < nz) out[(z * ny + y) * nx + x] = x | y << 8 | z << 16;
}

KERNEL strides(int* out, int n) {
    for (int i = number(); i < n; i += gridDim.x * blockDim.x) out[i] = i * i;
}

KERNEL down_columns(int* out, int columns, int n) {
    for (int i = number() * columns + blockIdx.y / 2; i < n; i += gridDim.x * blockDim.x * columns) out[i] = i;
}

KERNEL wide_down_columns(int4* out) { out[number() * 5 + blockIdx.y] = make_int4(number(), 1, 2, 3); }

KERNEL both_ways(int* out, int columns) {
    out[number() * columns + 100] = 1;
    out[number()] = 2;
}

KERNEL byte_each(unsigned char* out) { out[number()] = number(); }

KERNEL four_each(int4* out) { out[number()] = make_int4(number(), 1, 2, 3); }

// Word 0: one thread twice. 1: two threads, different bytes. 2: two threads, one byte. 3: atomics only.
// 4: one thread's atomic and store. 5: many atomics, one store. 6: many atomics, two stores. 7: a word and its byte.
KERNEL overlaps(volatile int* out) {
    int i = number();
    volatile char* bytes = (volatile char*)out;
    if (i == 3) { out[0] = 1; out[0] = 2; }
    if (i == 4 || i == 70) bytes[4 + (i == 4)] = 1;
    if (i == 5 || i == 71) bytes[9] = 1;
    atomicAdd((int*)out + 3, 1);
    if (i == 6) { atomicOr((int*)out + 4, 0); out[4] = 7; }
    atomicOr((int*)out + 5, 0);
    if (i == 7) out[5] = 0;
    atomicOr((int*)out + 6, 0);
    if (i == 8 || i == 9) out[6] = 0;
    if (i == 10) out[7] = 0;
    if (i == 80) bytes[31] = 0;
}

KERNEL all_on_one(int* out) { *out = 1; }

KERNEL histogram(const int* in, unsigned long long* bins) { atomicAdd(&bins[in[number()] % 7], 1ULL); }

KERNEL either(int* even, int* odd, int* untouched, int flag) {
    int* to = flag ? untouched : number() % 2 ? odd : even;
    to[number() / 2] = number();
}

struct Rows { int count; const int* from; int* to; };
KERNEL in_struct(Rows rows) { if (number() < rows.count) rows.to[number()] = rows.from[number()] + 1; }

KERNEL through_table(int* a, int* b, int* volatile* table) {
    if (threadIdx.x < 2) table[threadIdx.x] = threadIdx.x ? a : b;
    __syncthreads();
    table[threadIdx.x % 2][threadIdx.x / 2] = threadIdx.x;
}

KERNEL by_distance(int* a, int* b, long long distance) { *(int*)((char*)(a + number()) + distance) = 5; }

__constant__ int weights[3] = {1, 2, 4};
__device__ int calls;
__device__ float table[8] = {1, 2, 3};
KERNEL variables(int* out) {
    int i = number();
    int weight = weights[i % 3];
    if (i >= 40 && weight < 100) return;
    out[i] = weight + table[i % 8];
    atomicAdd(&calls, 1);
}

KERNEL early_exit(const int* in, int* sum, int n) {
    __shared__ int total;
    int i = number();
    if (i >= n) return;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, in[i]);
    __syncthreads();
    if (threadIdx.x == 0) sum[blockIdx.x] = total;
}

KERNEL reverse(int* out, int n) {
    extern __shared__ int room[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) room[i] = i;
    __syncthreads();
    out[threadIdx.x] = __shfl_xor_sync(0xffffffff, room[n - 1 - threadIdx.x], 1);
}

__device__ __noinline__ void put(int* to, int value) { *to = value; }
KERNEL any_space(int* out) {
    __shared__ int tile[64];
    int own[4] = {};
    int i = threadIdx.x;
    put(i % 3 == 0 ? &tile[i] : i % 3 == 1 ? &own[i % 4] : &out[i], i + 1);
    if (i % 3 != 2 && i < 50) out[i] = i % 3 == 0 ? tile[i] : own[i % 4];
}

__device__ __noinline__ int doubled(int x) { return 2 * x; }
__device__ __noinline__ int negated(int x) { return -x; }
__device__ int (*operations[2])(int) = {doubled, negated};
KERNEL pointer_call(int* out) { out[number()] = operations[number() % 2](number()); }

// The argument reduction of so large an angle is a library function with a table and a local array.
KERNEL library(int* out) { out[number()] = 1000 * sin(1e22 + 1e10 * number()) + 10 * pow(1.5, number() % 7); }

KERNEL many_registers(const int* in, int* out) {
    int held[44];
#pragma unroll
    for (int k = 0; k < 44; ++k) held[k] = in[(threadIdx.x + k) % 1024];
    __syncthreads();
    int sum = 0;
#pragma unroll
    for (int k = 0; k < 44; ++k) sum = sum * held[k] + held[43 - k];
    out[threadIdx.x] = sum;
}

KERNEL spin_lock(int* lock, volatile int* count) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
}

KERNEL copy_bytes(const unsigned char* in, unsigned char* out) { out[number()] = in[number()]; }
