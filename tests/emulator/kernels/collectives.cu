// Threads that work together.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/barrier>
namespace cg = cooperative_groups;

constexpr unsigned everyone = 0xffffffff;

__global__ void shuffles(int* out) {
    const int t = threadIdx.x;
    out[t] = __shfl_up_sync(everyone, t, 3, 8);
    out[32 + t] = __shfl_down_sync(everyone, t, 5, 16);
    out[64 + t] = __shfl_xor_sync(everyone, t, 9);
    out[96 + t] = __shfl_sync(everyone, t * 0x100000001LL, 6, 4) >> 32;
}

__global__ void from_both_sides(int* out) {
    const int t = threadIdx.x;
    if (t % 2) {
        out[t] = __shfl_xor_sync(everyone, 100 + t, 1);
    } else {
        atomicSub(&out[t], __shfl_xor_sync(everyone, t, 1));
    }
}

__global__ void votes(int* out) {
    const int t = threadIdx.x;
    if (t >= 24) return;
    const unsigned own = t < 8 ? 0xff : 0xffffff00;
    int same;
    const int results[] = {int(__ballot_sync(own, t % 2)), __all_sync(own, t < 9), __any_sync(own, t == 9),
                           int(__match_any_sync(everyone, t / 4)), int(__match_all_sync(own, t / 8, &same)), same,
                           __reduce_add_sync(own, t), __reduce_min_sync(own, -t)};
    if (t % 8 == 0 && t < 16)
        for (int i = 0; i < 8; ++i) out[t + i] = results[i];
}

__global__ void counting_barriers(int* out) {
    out[0] = __syncthreads_count(threadIdx.x % 3 == 0);
    out[1] = __syncthreads_and(threadIdx.x < 70);
    out[2] = __syncthreads_and(threadIdx.x != 69);
    out[3] = __syncthreads_or(threadIdx.x == 69);
    out[4] = __syncthreads_or(0);
}

__global__ void groups(int* out) {
    const cg::thread_block block = cg::this_thread_block();
    const int t = block.thread_rank();
    out[t] = cg::reduce(cg::tiled_partition<8>(block), float(t), cg::plus<float>());
    out[128 + t] = cg::inclusive_scan(cg::tiled_partition<32>(block), 1);
    out[256 + t] = cg::reduce(cg::tiled_partition<64>(block), t, cg::greater<int>());
    if (t % 4 == 0) out[384 + t] = cg::coalesced_threads().thread_rank();
    block.sync();
    __shared__ alignas(16) int copy[128];
    cg::memcpy_async(block, copy, out, sizeof copy);
    cg::wait(block);
    out[512 + t] = copy[127 - t];
}

__global__ void phases(int* out) {
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int cells[96];
    const int t = threadIdx.x;
    if (t == 0) init(&barrier, blockDim.x);
    __syncthreads();
    int value = t;
    for (int round = 0; round < 3; ++round) {
        cells[t] = value;
        barrier.arrive_and_wait();
        value = cells[(t + 31) % 96];
        barrier.arrive_and_wait();
    }
    out[t] = value;
}

__global__ void short_copy(int* out) {
    __shared__ alignas(16) int cells[4 * 17];
    const int t = threadIdx.x;
    for (int i = 0; i < 4; ++i) cells[4 * t + i] = out[4 * t + i] = -1;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;"
                 :: "r"(unsigned(__cvta_generic_to_shared(cells + 4 * t))), "l"(out + 4 * t), "r"(t) : "memory");
    for (int i = 0; i < 4; ++i) out[4 * t + i] = __popc(cells[4 * t + i]) / 8;
}
