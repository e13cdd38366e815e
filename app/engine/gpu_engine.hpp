#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/error.hpp"
#include "engine/engine.hpp"

// All that the other layers know of the GPU. gpu/ defines it, or absent/ in a build without that folder.
namespace gridlens::gpu {

/// CUDA is of no more use to this process: a kernel faulted, or a launch outlived its deadline by two seconds.
/// Every later run throws the same; after a fault, so does reading an array that was still on the device.
/// A child process starts with a fresh context.
class ContextLost : public Error {
public:
    ContextLost(const std::string& message, bool stuck) : Error(message, "engine"), stuck_(stuck) {}

    /// The launch never ended, so it would hang a child process too: carry on with the emulator.
    [[nodiscard]] bool stuck() const { return stuck_; }

private:
    bool stuck_;
};

/// Whether the capture's arrays were on the device when a fault ended CUDA, so that reading them throws ContextLost.
[[nodiscard]] bool is_lost(const Capture& capture);

/// Whether the current OpenGL context runs on the engine's GPU; false where there is none. Starts CUDA.
[[nodiscard]] bool interop_available();

/// What a whole program can ask of a device besides its attributes.
struct Identity {
    std::string name;  ///< "NVIDIA H200".
    std::array<std::byte, 16> uuid{};
    std::uint64_t memory_bytes = 0;
    int driver_version = 0;  ///< 12040 for CUDA 12.4.
};

/// These two ask the driver, and throw as GpuEngine::open does where there is no GPU.
[[nodiscard]] Identity device_identity();
/// By its number as a cudaDeviceAttr; empty for one that the driver does not know.
[[nodiscard]] std::optional<int> device_attribute(int attribute);

/// The device has no room for a launch. A smaller one, or a later one, may still run.
class OutOfMemory : public Error {
public:
    OutOfMemory()
        : Error(
              "the GPU is out of memory: use smaller buffers or fewer threads, or close other programs that use the "
              "GPU",
              "engine") {}
};

/// The kernel does something that the probes cannot guard, which the message names. Nothing unguarded has run.
class Unguardable : public Error {
public:
    using Error::Error;
};

/// What to do with a kernel that cannot be guarded.
enum class Risk {
    refuse,  ///< Throw Unguardable.
    accept,  ///< Record and guard what can be, and run it: for a process that can afford to lose its context.
};

/// What a timed launch finds in L2.
enum class Caches {
    cold,     ///< None of its data, as under Nsight Compute and in the time model.
    as_left,  ///< What copying its buffers left there.
};

/// Runs probed kernels on the first CUDA device. A capture's arrays stay in device memory and may outlive the engine.
class GpuEngine : public Engine {
public:
    /// Throws an Error that says why there is no usable GPU. Quick where there is no driver.
    [[nodiscard]] static std::unique_ptr<GpuEngine> open(Risk risk = Risk::refuse);

    /// What the driver's own compiler gives the kernel, for a machine with no assembler.
    [[nodiscard]] virtual KernelResources resources_of(const std::string& ptx, const std::string& entry) = 0;

    /// How long the kernel takes without probes, on the job's own inputs: the median of a few launches.
    /// Nothing guards those, so the job first runs with probes. Throws Unguardable for one that faults, prints, or
    /// has addresses in its data.
    [[nodiscard]] virtual double plain_time_ns(const Job& job, Progress& progress, Caches caches) = 0;

    /// How long the kernel takes with its full probes in one run, with the caches as they are left.
    [[nodiscard]] virtual double probed_time_ns(const Job& job, Progress& progress) = 0;

    /// The device, with the rates that microbenchmarks find on it.
    [[nodiscard]] virtual Device calibrate(Progress& progress) = 0;
};

}  // namespace gridlens::gpu
