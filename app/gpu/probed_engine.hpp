#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "engine/gpu_engine.hpp"
#include "gpu/probes/insert.hpp"
#include "gpu/probes/light.hpp"
#include "gpu/processor.hpp"

namespace gridlens::gpu {

/// Probes a kernel, lays out its tables, has a Processor run it, and reads the results.
class ProbedEngine final : public Engine {
public:
    ProbedEngine(std::unique_ptr<Processor> processor, Risk risk) : processor_(std::move(processor)), risk_(risk) {}

    [[nodiscard]] const Device& device() const override { return processor_->device(); }
    [[nodiscard]] Capture run(const Job& job, Progress& progress) override;

    /// Throws Unguardable as run does.
    [[nodiscard]] const Survey& survey(const Job& job) { return kernel_for(job).survey; }

private:
    struct Build {
        Variant variant;
        std::vector<Fault> sites;
        std::unique_ptr<Program> program;
    };
    struct Kernel {
        explicit Kernel(const Job& job)
            : module(job.module),
              entry(job.kernel.entry),
              heap_in_use(job.heap.is_on_gpu),
              survey(*module, job.entry(), heap_in_use),
              is_repeatable(gpu::is_repeatable(*module, job.entry())) {}

        std::shared_ptr<const ptx::Module> module;
        std::string entry;
        bool heap_in_use;
        Survey survey;
        bool is_repeatable;
        std::list<Build> builds;  ///< The latest first.
    };

    Kernel& kernel_for(const Job& job);
    Build& build_for(Kernel& kernel, const Variant& variant, const Job& job, Progress& progress);
    /// Empty where quick guards missed.
    std::optional<Capture> attempt(Kernel& kernel, const Job& job, Guards guards, Progress& progress);

    std::unique_ptr<Processor> processor_;
    Risk risk_;
    std::list<Kernel> kernels_;  ///< The latest first.
};

}  // namespace gridlens::gpu
