#pragma once

#include <chrono>

#include "analysis/places.hpp"
#include "capture/analysis.hpp"

namespace gridlens::analysis {

struct PassOptions {
    SharedTypes shared_types;
    std::uint32_t seed = 0;
    std::chrono::duration<double> budget = std::chrono::seconds(10);
};

/// Runs the launch again on the emulator, twice at once: optimised for the memory counts, and as written for races,
/// unset reads, barriers, divergence and the read map. Bare PTX passes the same job for both.
void run_deeper_pass(const Capture& capture, const Job& optimised, const Job& as_written, const PassOptions& options,
                     Analysis& analysis, Progress& progress);

}  // namespace gridlens::analysis
