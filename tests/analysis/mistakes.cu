// Mistakes that a GPU mostly lets pass, in several spellings, each beside a right kernel that looks like it.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>

#include "helpers.cuh"

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define ALL 0xffffffffU

__global__ void ballot_of_half(int* out) { out[INDEX] = __ballot_sync(0xffff0000, INDEX % 2); }
__global__ void syncwarp_of_one(int* out) { __syncwarp(1); out[INDEX] = 1; }
__global__ void masks_by_half(int* out) { out[INDEX] = __shfl_xor_sync(threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000, INDEX, 1); }

__global__ void sum_after_return(const float* in, float* out, int n) {
    if (INDEX >= n) return;
    float v = in[INDEX];
    for (int step = 16; step > 0; step /= 2) v += __shfl_down_sync(ALL, v, step);
    if (threadIdx.x % 32 == 0) out[INDEX / 32] = v;
}
__global__ void least_of_some(const int* in, int* out, int n) {
    unsigned mask = __ballot_sync(ALL, INDEX < n);
    if (INDEX >= n) return;
    int v = in[INDEX];
    for (int step = 16; step > 0; step /= 2) v = min(v, __shfl_xor_sync(mask, v, step));
    if (threadIdx.x % 32 == 0) atomicMin(out, v);
}
__global__ void sum_of_present(const float* in, float* out, int n) {
    unsigned mask = __ballot_sync(ALL, INDEX < n);
    if (INDEX >= n) return;
    float v = in[INDEX];
    for (int step = 16; step > 0; step /= 2) {
        float other = __shfl_down_sync(mask, v, step);
        if (INDEX + step < n) v += other;
    }
    if (threadIdx.x % 32 == 0) out[INDEX / 32] = v;
}
__global__ void sum_of_sixteen(const float* in, float* out) {
    if (threadIdx.x >= 16) return;
    float v = in[INDEX];
    for (int step = 8; step > 0; step /= 2) v += __shfl_down_sync(0xffff, v, step);
    if (threadIdx.x == 0) out[blockIdx.x] = v;
}
__global__ void sum_by_groups(const int* in, int* out) {
    if (threadIdx.x % 3 != 0) return;
    auto group = cooperative_groups::coalesced_threads();
    int sum = cooperative_groups::reduce(group, in[INDEX], cooperative_groups::plus<int>());
    if (group.thread_rank() == 0) atomicAdd(out, sum);
}

enum { none, block_wide, device_wide };
__device__ void fence(int scope) {
    if (scope == block_wide) __threadfence_block();
    if (scope == device_wide) __threadfence();
}
__global__ void lock(int* locks, int* total, int after_taking, int before_giving, int lock_count) {
    if (threadIdx.x != 0) return;
    int* own = &locks[blockIdx.x % lock_count];
    while (atomicExch(own, 1) != 0) {}
    fence(after_taking);
    *total += 1;
    fence(before_giving);
    atomicExch(own, 0);
}
__global__ void lock_for_block(int* busy, int* totals) {
    if (threadIdx.x == 0) while (atomicCAS(busy, 0, 1) != 0) {}
    __syncthreads();
    __threadfence();
    totals[threadIdx.x] += 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(busy, 0);
}
__global__ void locks_by_bucket(int* locks, int* totals) {
    for (int round = 0; round < 5; ++round) {
        int bucket = (INDEX * 7 + round * 13) % 100;
        for (bool done = false; !done;) {
            if (atomicCAS(&locks[bucket], 0, 1) != 0) continue;
            __threadfence();
            totals[bucket] += 1;
            __threadfence();
            atomicExch(&locks[bucket], 0);
            done = true;
        }
    }
}
__global__ void lock_of_library(int* busy, int* total) {
    if (threadIdx.x != 0) return;
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*busy);
    while (flag.exchange(1, cuda::memory_order_acquire) != 0) {}
    *total += 1;
    flag.store(0, cuda::memory_order_release);
}
__global__ void chain(volatile int* ready, int* sums, int scope) {
    if (threadIdx.x != 0) return;
    while (blockIdx.x > 0 && ready[blockIdx.x - 1] == 0) {}
    sums[blockIdx.x] = 1 + (blockIdx.x > 0 ? sums[blockIdx.x - 1] + sums[0] : 0);
    fence(scope);
    ready[blockIdx.x] = 1;
}
__global__ void all_blocks_meet(int* arrived) {
    if (threadIdx.x != 0) return;
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {}
}

__global__ void count_in_block(int* counts, int stride) { atomicAdd_block(&counts[blockIdx.x * stride], 1); }

__global__ void copies(const int* in, int* out, int groups_left, bool commits) {
    __shared__ int tile[2][64];
    for (int i = 0; i < 2; ++i) {
        __pipeline_memcpy_async(&tile[i][threadIdx.x], &in[64 * i + threadIdx.x], sizeof(int));
        if (commits) __pipeline_commit();
    }
    if (groups_left == 0) __pipeline_wait_prior(0);
    if (groups_left == 1) __pipeline_wait_prior(1);
    __syncthreads();
    out[threadIdx.x] = tile[0][63 - threadIdx.x];
}
__global__ void copy_without_barrier(const int* in, int* out) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void spin_in_shared(int* out) {
    __shared__ int turn;
    if (threadIdx.x == 0) turn = 0;
    __syncthreads();
    if (threadIdx.x == 63) turn = 1;
    int seen;
    if (threadIdx.x == 0) do { seen = turn; } while (!seen);
    out[threadIdx.x] = 1;
}
__global__ void walk_list(const int* next, int* out) {
    int at = threadIdx.x;
    while (next[at] != at) at = next[at];
    while (out[INDEX] < 3) ++out[INDEX];
}

extern __shared__ float first[];
extern __shared__ int second[];
__global__ void two_externs(float* out, int gap) {
    first[threadIdx.x] = 1;
    second[gap + threadIdx.x] = 2;
    __syncthreads();
    out[INDEX] = first[63 - threadIdx.x] + second[gap + 63 - threadIdx.x];
}
__global__ void externs_in_turn(float* out) {
    first[threadIdx.x] = 1;
    __syncthreads();
    float kept = first[63 - threadIdx.x];
    __syncthreads();
    second[threadIdx.x] = 2;
    __syncthreads();
    out[INDEX] = kept + second[63 - threadIdx.x];
}
__global__ void one_extern(float* out) {
    first[threadIdx.x] = 1;
    out[INDEX] = first[threadIdx.x];
}

__global__ void grid_for_block(int* out, int n) { int i = blockIdx.x * gridDim.x + threadIdx.x; if (i < n) out[i] = i; }
__global__ void block_not_scaled(int* out, int n) { int i = blockIdx.x + threadIdx.x; if (i < n) out[i] = i; }
__global__ void swapped(int* out, int n) { int i = threadIdx.x * blockDim.x + blockIdx.x; if (i < n) out[i] = i; }
__global__ void adds_without_block(int* out, int n) { if (threadIdx.x < n) out[threadIdx.x] += 1; }
__global__ void block_for_each(int* out, int n) { if (threadIdx.x == 0 && blockIdx.x < n) out[blockIdx.x] = 1; }

__global__ void scan_with_sums(const int* in, int* out, int* sums, int n) {
    __shared__ int cell[64];
    cell[threadIdx.x] = in[min(INDEX, n - 1)];
    __syncthreads();
    int sum = 0;
    for (int i = 0; i <= threadIdx.x; ++i) sum += cell[i];
    if (INDEX < n) out[INDEX] = sum;
    if (threadIdx.x == 63) sums[blockIdx.x] = sum;
}
__global__ void own_bins(const int* in, int* bins) { ++bins[in[INDEX]]; }
__global__ void strided(int* out) { out[INDEX * 16] = 1; }

__global__ void wraps(const int* in, int* out, int side) { out[INDEX] = in[(int)threadIdx.x * side * side / (side * 64)]; }
__global__ void hashes(const int* in, int* out) { out[INDEX] = in[(int)(INDEX * 2654435761U % 64) - 5]; }

__device__ __noinline__ int depth_of(int n) { return n == 0 ? 0 : depth_of(n - 1) * 3 + n % 7; }
__global__ void recurse(int* out, int n) { out[INDEX] = depth_of(n); }

__global__ void calls_header(const int* in, int* out) { out[INDEX] = next_of(in, INDEX); }
__global__ void races_in_header(int* out) { count(out + blockIdx.x, threadIdx.x); }

__global__ void races_here_and_there(int* out) {
    __shared__ int cell[64];
    cell[threadIdx.x] = INDEX;
    if (blockIdx.x % 7 != 3) __syncthreads();
    if (threadIdx.x % 2 == blockIdx.x % 2) out[INDEX] = cell[(threadIdx.x * 33 + blockIdx.x) % 64];
}
__global__ void reads_then_overwrites(int* data, int* out) {
    out[INDEX] = data[0];
    __syncthreads();
    if (INDEX == 64 * 200) data[0] = 5;
}
