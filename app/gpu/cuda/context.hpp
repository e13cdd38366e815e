#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <mutex>

#include "core/device.hpp"
#include "core/progress.hpp"

namespace gridlens::gpu {

/// Throws ContextLost for a failure that ends CUDA in this process, and an Error for any other.
void check(cudaError_t result);

/// The process's hold on the first CUDA device. It is never torn down, since captures may outlive any engine and
/// a launch that never ends would block the teardown.
class Context {
public:
    /// Throws an Error that says why there is no usable GPU.
    [[nodiscard]] static Context& get();

    /// Throws ContextLost once the context has been lost.
    static void require_alive();
    [[nodiscard]] static bool alive();

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] std::uint32_t timer_step_ns() const { return timer_step_ns_; }
    /// Orders all the engines' work, and every allocation and release.
    [[nodiscard]] cudaStream_t stream() const { return stream_; }
    [[nodiscard]] cudaMemPool_t pool() const { return pool_; }

    /// Held for a whole run, so that engines on different threads take turns.
    [[nodiscard]] std::unique_lock<std::mutex> turn() { return std::unique_lock(turn_); }

    /// Queues `launch`, waits for it, and returns its time on the device. `stop` is called once if the work is
    /// cancelled. Throws ContextLost if the launch is still running two seconds after the limit or the stop.
    double timed(const std::function<void()>& launch, double time_limit_s, const Progress& progress,
                 const std::function<void()>& stop);

private:
    Context();

    Device device_;
    std::uint32_t timer_step_ns_ = 0;
    cudaStream_t stream_ = nullptr;
    cudaMemPool_t pool_ = nullptr;
    cudaEvent_t started_ = nullptr, ended_ = nullptr;
    std::mutex turn_;
};

}  // namespace gridlens::gpu
