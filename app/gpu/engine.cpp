#include "engine/gpu_engine.hpp"

#include <algorithm>

#include "gpu/cuda/context.hpp"
#include "gpu/cuda/cuda_processor.hpp"
#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/device_query.hpp"
#include "gpu/cuda/driver_library.hpp"
#include "gpu/cuda/loaded_code.hpp"
#include "gpu/cuda/microbenchmarks.hpp"
#include "gpu/probed_engine.hpp"
#include "ptx/parse.hpp"
#include "ptx/print.hpp"

namespace gridlens::gpu {
namespace {

/// A time limit that ends a launch before the system's watchdog would; empty where there is none.
std::optional<double> watchdog_limit_s() {
    return device_attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT).value_or(0) != 0 ? longest_launch_s()
                                                                                      : std::nullopt;
}

Job with_time_limit(Job job, double seconds) {
    job.time_limit_s = seconds;
    return job;
}

void blame_watchdog(Capture& capture) {
    for (Finding& fault : capture.faults) {
        if (fault.kind != FindingKind::timeout) continue;
        give_advice(fault,
                    "This GPU drives a display, whose watchdog allows no longer. Look for a loop that never ends; if "
                    "the kernel is only slow, give it less data or use --engine emulator.");
    }
}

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
            const bool bounded = longest_s_ && *longest_s_ < job.time_limit_s;
            Capture capture =
                bounded ? probed_.run(with_time_limit(job, *longest_s_), progress) : probed_.run(job, progress);
            if (bounded) blame_watchdog(capture);
            allow_for_timer(capture, timer_step_ns_);
            return capture;
        } catch (const OutOfMemory&) {
            processor_.give_back_memory();
            throw;
        }
    }

    [[nodiscard]] KernelResources resources_of(const std::string& ptx, const std::string& entry) override {
        // Printing drops two things: .managed, which would have the driver take managed memory, and the line
        // information of inlined code, on which CUDA 12.0's compiler can crash.
        const std::string text = ptx::print(ptx::parse(ptx));
        const auto turn = context_.turn();
        Context::require_alive();
        return LoadedCode(text).resources(entry);
    }

    [[nodiscard]] double plain_time_ns(const Job& job, Progress& progress, Caches caches) override {
        if (!run(job, progress).is_sound)
            throw Unguardable("the kernel has faults, so it is not safe to time it without its guards");
        const auto turn = context_.turn();
        const Survey& survey = probed_.survey(job);
        if (survey.prints) throw Unguardable("without its probes, the kernel would print to the terminal");
        return processor_.bare.plain_time_ns(job, plan_probes(survey, job, Guards::quick), caches, progress);
    }

    [[nodiscard]] Device calibrate(Progress& progress) override {
        const auto turn = context_.turn();
        Context::require_alive();
        return measure_rates(progress);
    }

    [[nodiscard]] double probed_time_ns(const Job& job, Progress& progress) override {
        const auto time_ns = processor_.time_launches();
        (void)run(job, progress);
        return *time_ns;
    }

private:
    Context& context_ = Context::get();
    std::uint32_t timer_step_ns_ = timer_step_ns();  ///< Asking loads our own kernels, so opening fails if they do not.
    std::optional<double> longest_s_ = watchdog_limit_s();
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

Identity device_identity() { return query_identity(cuda(), Context::get().handle()); }

std::optional<int> device_attribute(int attribute) {
    return query_attribute(cuda(), Context::get().handle(), attribute);
}

std::unique_ptr<GpuEngine> GpuEngine::open(Risk risk) {
    Context::require_alive();
    return std::make_unique<CudaEngine>(std::make_unique<CudaProcessor>(), risk);
}

}  // namespace gridlens::gpu
