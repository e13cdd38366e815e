#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>

#include "core/device.hpp"
#include "core/progress.hpp"
#include "gpu/cuda/driver.hpp"

namespace gridlens::gpu {

/// The driver, with the context current on the calling thread. Throws an Error that says why there is no usable GPU.
[[nodiscard]] const Driver& cuda();

/// Throws ContextLost for a failure that ends CUDA in this process, and an Error for any other.
void check(CUresult result);

/// The process's hold on the first CUDA device. It is never torn down, since captures may outlive any engine and
/// a launch that never ends would block the teardown.
class Context {
public:
    /// Throws an Error that says why there is no usable GPU.
    [[nodiscard]] static Context& get();

    /// Throws ContextLost once the context has been lost.
    static void require_alive();
    [[nodiscard]] static bool alive();

    [[nodiscard]] CUdevice handle() const { return handle_; }
    [[nodiscard]] const Device& device() const { return device_; }
    /// Orders all the engines' work, and every allocation and release.
    [[nodiscard]] CUstream stream() const { return stream_; }
    /// Null on a device that has none, such as some virtual GPUs.
    [[nodiscard]] CUmemoryPool pool() const { return pool_; }

    /// Pinned memory, to which a copy is several times as quick. It belongs to whoever has the turn.
    [[nodiscard]] std::span<std::byte> staging() const { return {static_cast<std::byte*>(staging_), staging_bytes}; }

    /// Waits for the stream, and returns to the driver what the pool keeps.
    void trim_pool() const;

    /// Held for a whole run, so that engines on different threads take turns.
    [[nodiscard]] std::unique_lock<std::mutex> turn() { return std::unique_lock(turn_); }

    /// Queues `launch`, waits for it, and returns its time on the device. `stop` is called once if the work is
    /// cancelled. Throws ContextLost if the launch is still running two seconds after the limit or the stop.
    double timed(const std::function<void()>& launch, double time_limit_s, const Progress& progress,
                 const std::function<void()>& stop);

private:
    friend const Driver& cuda();

    Context();

    static constexpr std::size_t staging_bytes = 1 << 20;

    void* staging_ = nullptr;
    CUdevice handle_ = 0;
    CUcontext context_ = nullptr;
    Device device_;
    CUstream stream_ = nullptr;
    CUmemoryPool pool_ = nullptr;
    CUevent started_ = nullptr, ended_ = nullptr;
    std::mutex turn_;
};

}  // namespace gridlens::gpu
