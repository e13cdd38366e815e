#pragma once

#include <chrono>

#include "capture/analysis.hpp"
#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

struct PassOptions {
    std::uint32_t seed = 0;
    std::chrono::duration<double> budget = std::chrono::seconds(10);
};

/// Runs the launch again on the emulator, twice: as written for races, unset reads, barriers, masks, divergence and the
/// read map, and then optimised for the memory counts. Bare PTX passes the same job for both. It uses all cores,
/// unless what blocks do can depend on their order. Each of the two runs has the budget.
void run_deeper_pass(const Capture& capture, const Job& optimised, const Job& as_written, const PassOptions& options,
                     Analysis& analysis, Progress& progress);

/// The warning that only some blocks were checked, or none.
[[nodiscard]] Finding incomplete(const Job& job, std::uint64_t checked, std::string_view why);

}  // namespace gridlens::analysis
