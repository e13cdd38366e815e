#include "engine/gpu_engine.hpp"

#include "engine/toolchain.hpp"
#include "gpu/cuda/context.hpp"
#include "gpu/cuda/cuda_processor.hpp"
#include "gpu/cuda/plain_time.hpp"
#include "gpu/probed_engine.hpp"
#include "ptx/versions.hpp"

namespace gridlens::gpu {
namespace {

class CudaEngine final : public GpuEngine {
public:
    CudaEngine(std::unique_ptr<CudaProcessor> processor, Risk risk)
        : processor_(*processor), probed_(std::move(processor), risk) {}

    [[nodiscard]] const Device& device() const override { return context_.device(); }

    [[nodiscard]] Capture run(const Job& job, Progress& progress) override {
        const auto turn = context_.turn();
        Context::require_alive();
        processor_.keep_inputs_of(job);
        try {
            Capture capture = probed_.run(job, progress);
            capture.timer_step_ns = context_.timer_step_ns();
            return capture;
        } catch (const OutOfMemory&) {
            processor_.give_back_memory();
            throw;
        }
    }

    [[nodiscard]] KernelResources resources_of(const std::string& ptx, const std::string& entry) override {
        return toolchain::resources_of(ptx, entry, ptx::architecture_for(device())).value();
    }

    [[nodiscard]] double plain_time_ns(const Job& job, Progress& progress) override {
        if (!run(job, progress).faults.empty()) {
            throw Unguardable("the kernel has faults, so it is not safe to time it without its guards");
        }
        const auto turn = context_.turn();
        return time_plain_kernel(processor_, job, probed_.survey(job), progress);
    }

    [[nodiscard]] double probed_time_ns(const Job& job, Progress& progress) override {
        const auto time_ns = processor_.time_launches();
        (void)run(job, progress);
        return *time_ns;
    }

private:
    Context& context_ = Context::get();
    CudaProcessor& processor_;
    ProbedEngine probed_;
};

}  // namespace

bool is_lost(const Capture& capture) {
    try {
        Context::require_alive();
    } catch (const ContextLost& lost) {
        return !lost.stuck() && dynamic_cast<const Memory*>(capture.threads.storage().get()) != nullptr;
    }
    return false;
}

std::unique_ptr<GpuEngine> GpuEngine::open(Risk risk) {
    Context::require_alive();
    return std::make_unique<CudaEngine>(std::make_unique<CudaProcessor>(), risk);
}

}  // namespace gridlens::gpu
