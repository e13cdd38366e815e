#pragma once

#include <vector>

#include "emulator/observer.hpp"

namespace gridlens::analysis {

/// Runs some blocks of a job, or all if none is named, on one core and for a second or two at most: to try out a
/// suspicion or a piece of advice.
inline emulator::ObservedRun run_trial(Job job, const Device& device, std::vector<BlockNumber> blocks,
                                       emulator::Observer& observer, Progress& progress) {
    job.time_limit_s = std::min(job.time_limit_s, 1.0);
    return emulator::run_observed(
        job, device, {.workers = 1, .blocks = std::move(blocks), .budget = std::chrono::seconds(2)},
        [&](std::uint32_t) -> emulator::Observer& { return observer; }, progress);
}

}  // namespace gridlens::analysis
