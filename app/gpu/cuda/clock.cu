#include <algorithm>

#include "gpu/cuda/context.hpp"
#include "gpu/cuda/device_code.hpp"

namespace gridlens::gpu {
namespace {

__device__ std::uint64_t now_ns() {
    std::uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

__device__ std::uint32_t least_step_ns;

__global__ void watch_timer() {
    std::uint64_t least = UINT32_MAX, last = now_ns();
    for (int steps = 0; steps < 32;) {
        const std::uint64_t time = now_ns();
        if (time == last) continue;
        least = min(least, time - last);
        last = time;
        ++steps;
    }
    least_step_ns = least;
}

__global__ void set_deadline(Status* status, std::uint64_t limit_ns) { status->deadline_ns = now_ns() + limit_ns; }

__global__ void wait_for(std::uint64_t span_ns) {
    const std::uint64_t start = now_ns();
    while (now_ns() - start < span_ns) {
    }
}

}  // namespace

std::uint32_t measure_timer_step(cudaStream_t stream) {
    watch_timer<<<1, 1, 0, stream>>>();
    check(cudaGetLastError());
    std::uint32_t step = 0;
    check(cudaMemcpyFromSymbolAsync(&step, least_step_ns, sizeof step, 0, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    return step;
}

void start_clock(Status* status, double time_limit_s) {
    const auto limit_ns = static_cast<std::uint64_t>(std::clamp(time_limit_s, 0.0, 1e9) * 1e9);
    set_deadline<<<1, 1, 0, Context::get().stream()>>>(status, limit_ns);
    check(cudaGetLastError());
}

void hold_stream() {
    wait_for<<<1, 1, 0, Context::get().stream()>>>(20'000);
    check(cudaGetLastError());
}

}  // namespace gridlens::gpu
