// Kernels that are right in a way that a checker could mistake, and kernels that are wrong in one way each.
#include <cassert>
#include <cooperative_groups.h>
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void last_block_sums(const int* in, int* partial, unsigned* done, int* total) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = in[blockIdx.x];
        __threadfence();
        last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (last && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
}
__global__ void last_block_without_fence(int* partial, unsigned* done, int* total) {
    if (threadIdx.x != 0) return;
    partial[blockIdx.x] = blockIdx.x;
    if (atomicInc(done, gridDim.x) == gridDim.x - 1) *total = partial[0];
}
__global__ void locked(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void outside_the_lock(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    atomicExch(lock, 0);
    *total += 1;
}
__global__ void swap_loop(int* total) {
    int old = *total, assumed;
    do {
        assumed = old;
        old = atomicCAS(total, assumed, assumed + 2);
    } while (old != assumed);
}
__global__ void flag(int* data, volatile int* ready, int* out) {
    if (threadIdx.x == 0) {
        *data = 7;
        __threadfence();
        *ready = 1;
    } else if (threadIdx.x == 32) {
        while (*ready == 0) {}
        *out = *data;
    }
}
__global__ void warp_sum(const int* in, int* sum) {
    __shared__ int cell[64];
    int t = threadIdx.x;
    cell[t] = in[t];
    __syncthreads();
    if (t >= 32) return;
    for (int step = 32; step > 0; step /= 2) {
        int v = cell[t] + cell[t + step];
        __syncwarp();
        cell[t] = v;
        __syncwarp();
    }
    if (t == 0) *sum = cell[0];
}
__global__ void syncwarp_across_warps(int* out) {
    __shared__ int cell[64];
    cell[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = cell[63 - threadIdx.x];
}
__global__ void groups(int* out) {
    __shared__ int cell[64];
    auto block = cooperative_groups::this_thread_block();
    auto tile = cooperative_groups::tiled_partition<16>(block);
    cell[threadIdx.x] = threadIdx.x;
    tile.sync();
    int v = cell[threadIdx.x ^ 15];
    block.sync();
    out[threadIdx.x] = v + cell[63 - threadIdx.x];
}
__global__ void own_bytes(int* out) { reinterpret_cast<char*>(out)[INDEX] = threadIdx.x; }
__global__ void word_over_bytes(int* out) {
    if (threadIdx.x == 0) out[0] = -1;
    if (threadIdx.x == 40) reinterpret_cast<char*>(out)[3] = 5;
}
__global__ void one_value(int* out) {
    __shared__ int base;
    base = blockIdx.x * blockDim.x;
    out[base + threadIdx.x] = 1;
}
__global__ void shift_in_place(int* data, int n) {
    if (INDEX + 1 < n) data[INDEX] = data[INDEX + 1];
}
template <bool Zeroed, bool Waits>
__global__ void histogram(const int* in, int* bins) {
    __shared__ int local[64];
    if (Zeroed) local[threadIdx.x] = 0;
    if (Waits) __syncthreads();
    atomicAdd(&local[in[INDEX] * 7 % 64], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}
template __global__ void histogram<true, true>(const int*, int*);
template __global__ void histogram<false, true>(const int*, int*);
template __global__ void histogram<true, false>(const int*, int*);
__global__ void early_return(int* out, int n) {
    if (INDEX >= n) return;
    __syncthreads();
    out[INDEX] = 1;
}
__global__ void asserts_before_barrier(int* out) {
    __shared__ int cell[64];
    assert(threadIdx.x != 3);
    cell[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = cell[3];
}
__device__ void wait() { __syncthreads(); }
__global__ void barrier_in_function(int* out) {
    if (threadIdx.x < 32) wait();
    else { out[threadIdx.x] = 1; wait(); }
}
__global__ void overrun_into_neighbour(int* out) {
    __shared__ int a[64], b[64];
    a[threadIdx.x] = b[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = a[threadIdx.x + 1] + b[threadIdx.x];
}
__global__ void threshold(int* data, int n) {
    if (INDEX < n && data[INDEX] % 3 == 0) data[INDEX] = 0;
}
__global__ void block_sums(const int* in, int* sums, int n) {
    int v = INDEX < n ? in[INDEX] : 0;
    v = __syncthreads_count(v);
    if (threadIdx.x == 0) sums[blockIdx.x] = v;
}
__global__ void four_each(int* out, int n) {
    for (int i = 4 * INDEX; i < 4 * INDEX + 4 && i < n; ++i) out[i] = i;
}
__global__ void by_warp(int* out) {
    if (threadIdx.x / 32 % 2 == 0) out[INDEX] = 1;
    else out[INDEX] = 2;
}
