#pragma once

#include <memory>
#include <string>

#include "engine/gpu_engine.hpp"
#include "engine/toolchain.hpp"
#include "setup/setup.hpp"

namespace gridlens {

/// Chooses where a set-up runs, and carries on elsewhere when the GPU cannot take it.
class Engines {
public:
    /// Null where there is none. The first call starts CUDA.
    [[nodiscard]] gpu::GpuEngine* gpu();
    [[nodiscard]] const std::string& why_no_gpu() const { return why_no_gpu_; }

    /// Throws an Error where the set-up asks for what is not there.
    [[nodiscard]] Engine& choose(const Setup& setup);

    /// A kernel that cannot be guarded goes to a child process, as does every kernel once the context is lost. One that
    /// hangs the GPU runs on the emulator, and so does one that finds no room there, unless the set-up insists on the
    /// GPU. The capture's remarks say so, and its faults name their causes where those can be told.
    [[nodiscard]] Capture run(const Setup& setup, const Job& job, Progress& progress,
                              const toolchain::ChildRunner& in_child);

private:
    [[nodiscard]] Capture run_somewhere(const Setup& setup, const Job& job, Progress& progress,
                                        const toolchain::ChildRunner& in_child);
    [[nodiscard]] Engine& emulator(const Device& device, std::uint32_t seed);

    bool gpu_tried_ = false, gpu_stuck_ = false;
    std::unique_ptr<gpu::GpuEngine> gpu_;
    std::string why_no_gpu_;
    std::unique_ptr<Engine> emulator_;
    std::uint32_t emulator_seed_ = 0;
};

}  // namespace gridlens
