#pragma once

#include <list>

#include "engine/gpu_engine.hpp"
#include "gpu/cuda/library.hpp"
#include "gpu/processor.hpp"

namespace gridlens::gpu {

/// Runs kernels with no guards, at real addresses and on copies of what they write, in order to measure them.
/// A job must have run under the guards, and they must have found it sound.
class BareRuns {
public:
    explicit BareRuns(Processor& processor) : processor_(processor) {}

    /// The median of a few launches with no probes. Throws Unguardable where the job's data holds addresses, which
    /// only the probes translate.
    [[nodiscard]] double plain_time_ns(const Job& job, const Plan& plan, Caches caches, Progress& progress);

    /// As Processor::run_lightly.
    [[nodiscard]] LightRun run_lightly(const Job& job, const Plan& plan, Progress& progress);

private:
    struct Loaded {
        std::shared_ptr<const ptx::Module> module;
        std::string entry;
        bool is_light;
        std::unique_ptr<Library> library;
    };

    [[nodiscard]] const Library& library_for(const Job& job, bool is_light);

    Processor& processor_;
    std::list<Loaded> loaded_;  ///< The latest first.
};

}  // namespace gridlens::gpu
