#include "gpu/cuda/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string_view>
#include <thread>

#include "engine/gpu_engine.hpp"
#include "gpu/cuda/device_code.hpp"

namespace gridlens::gpu {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds grace(2);
constexpr Seconds spin_time(0.002);  // Most launches end sooner than a sleep would.

std::atomic<const ContextLost*> loss = nullptr;

[[noreturn]] void lose(const std::string& message, bool stuck) {
    static const ContextLost first(message, stuck);
    loss = &first;
    throw ContextLost(message, stuck);
}

bool ends_context(cudaError_t result) {
    switch (result) {
        case cudaErrorIllegalAddress:
        case cudaErrorLaunchTimeout:
        case cudaErrorAssert:
        case cudaErrorHardwareStackError:
        case cudaErrorIllegalInstruction:
        case cudaErrorMisalignedAddress:
        case cudaErrorInvalidAddressSpace:
        case cudaErrorInvalidPc:
        case cudaErrorLaunchFailure:
        case cudaErrorECCUncorrectable:
        case cudaErrorUnknown: return true;
        default: return false;
    }
}

/// Why CUDA cannot start and what to do about it; empty if it can.
std::string driver_problem() {
    int version = 0, devices = 0;
    if (cudaDriverGetVersion(&version) != cudaSuccess) version = 0;
    const cudaError_t result = cudaGetDeviceCount(&devices);
    if (result == cudaSuccess && devices > 0) return {};
    if (result == cudaErrorStubLibrary)
        return "libcuda is the CUDA Toolkit's stub, not the driver: take the stubs folder out of LD_LIBRARY_PATH";
    if (version == 0) return "no NVIDIA driver is installed; with an NVIDIA card, install driver 580 or later";
    if (version < CUDART_VERSION / 1000 * 1000) {
        return fmt::format(
            "the NVIDIA driver supports CUDA {}.{}, and gridlens needs CUDA 13: install driver 580 or later",
            version / 1000, version % 1000 / 10);
    }
    if (result == cudaSuccess || result == cudaErrorNoDevice)
        return "the NVIDIA driver finds no GPU; see what nvidia-smi lists, and that CUDA_VISIBLE_DEVICES hides none";
    return fmt::format("the NVIDIA driver did not start ({}); restart the machine if the driver was just updated",
                       cudaGetErrorString(result));
}

Device describe_device() {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, 0));
    int clock_khz = 0;
    check(cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, 0));
    const auto extent = [](const int* size) {
        return Dim3{static_cast<std::uint32_t>(size[0]), static_cast<std::uint32_t>(size[1]),
                    static_cast<std::uint32_t>(size[2])};
    };

    Device device;
    constexpr std::string_view maker = "NVIDIA ";
    device.name = properties.name;
    if (device.name.starts_with(maker)) device.name.erase(0, maker.size());
    device.major = properties.major;
    device.minor = properties.minor;
    device.sms = properties.multiProcessorCount;
    device.blocks_per_sm = properties.maxBlocksPerMultiProcessor;
    device.warps_per_sm = properties.maxThreadsPerMultiProcessor / warp_size;
    device.registers_per_sm = properties.regsPerMultiprocessor;
    device.shared_bytes_per_sm = properties.sharedMemPerMultiprocessor;
    device.shared_bytes_per_block = properties.sharedMemPerBlockOptin;
    // The driver reports neither of these two; they follow from the compute capability.
    device.schedulers = 4;
    device.fp32_lanes = device.capability() <= 80 ? 64 : 128;
    device.clock_mhz = clock_khz / 1000;
    device.threads_per_block = properties.maxThreadsPerBlock;
    device.max_block = extent(properties.maxThreadsDim);
    device.max_grid = extent(properties.maxGridSize);
    if (device.capability() < 75) {
        throw Error(fmt::format("the {} has compute capability {}.{}, and CUDA 13 needs 7.5 or later", device.name,
                                device.major, device.minor),
                    "engine");
    }
    return device;
}

/// Released memory stays in the pool, up to a quarter of the device's, so that a rerun asks the driver for none.
cudaMemPool_t make_pool() {
    cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned};
    properties.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties));
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    std::uint64_t kept = total / 4;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
    return pool;
}

}  // namespace

void check(cudaError_t result) {
    if (result == cudaSuccess) return;
    (void)cudaGetLastError();
    if (ends_context(result)) {
        lose(fmt::format("the GPU stopped a kernel: {}", cudaGetErrorString(result)), false);
    }
    if (result == cudaErrorMemoryAllocation) throw OutOfMemory();
    throw Error(fmt::format("CUDA failed: {}", cudaGetErrorString(result)), "engine");
}

Context::Context() {
    if (const std::string problem = driver_problem(); !problem.empty()) throw Error(problem, "engine");
    device_ = describe_device();
    check(cudaSetDevice(0));
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    check(cudaEventCreate(&started_));
    check(cudaEventCreate(&ended_));
    pool_ = make_pool();
    timer_step_ns_ = measure_timer_step(stream_);
}

Context& Context::get() {
    static auto* const context = new Context;
    return *context;
}

bool Context::alive() { return loss == nullptr; }

void Context::require_alive() {
    if (const ContextLost* lost = loss) throw ContextLost(lost->what(), lost->stuck());
}

double Context::timed(const std::function<void()>& launch, double time_limit_s, const Progress& progress,
                      const std::function<void()>& stop) {
    check(cudaEventRecord(started_, stream_));
    launch();
    check(cudaEventRecord(ended_, stream_));

    const auto start = std::chrono::steady_clock::now();
    Seconds limit(time_limit_s);
    bool stopping = false;
    cudaError_t state = cudaErrorNotReady;
    while ((state = cudaEventQuery(ended_)) == cudaErrorNotReady) {
        const Seconds waited = std::chrono::steady_clock::now() - start;
        if (!stopping && progress.cancelled()) {
            stopping = true;
            limit = std::min(limit, waited);
            stop();
        }
        if (waited > limit + grace) {
            lose(
                "a kernel did not stop at its time limit and still holds the GPU, probably at barriers that do not "
                "match",
                true);
        }
        if (waited > spin_time) std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    check(state);
    progress.throw_if_cancelled();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, started_, ended_));
    return milliseconds * 1e6;
}

}  // namespace gridlens::gpu
