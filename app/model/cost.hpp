#pragma once

#include <map>
#include <span>

#include "capture/cost.hpp"
#include "model/timing.hpp"

namespace gridlens::model {

/// What all warps did on one source line.
struct LineWork {
    Pipes pipes;
    Traffic traffic;
    double cycles = 0, misses = 0;    ///< Of their chains.
    double dram_bytes = 0;            ///< With those that DRAM could have moved while it was stalled.
    double shared_atomic_passes = 0;  ///< Among Traffic::shared_passes.
};

struct LaunchWork {
    Cost counts;  ///< Without the times.
    std::map<int, LineWork> lines;
    double dram_read_bytes = 0, l2_read_bytes = 0;
    std::uint64_t busiest_atomic_turns = 0;  ///< At any one place in L2.
};

[[nodiscard]] Surroundings surroundings_of(const Timing& timing, const LaunchWork& work,
                                           std::span<const BlockTimes> blocks);

/// The counts, with what each limit alone would take and the lines that the tightest comes from.
[[nodiscard]] Cost explain(const Timing& timing, const LaunchWork& work, std::span<const BlockTimes> blocks,
                           std::uint64_t modelled_ns);

}  // namespace gridlens::model
