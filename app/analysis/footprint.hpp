#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

/// The bytes of one buffer that a launch uses.
struct Footprint {
    ByteRanges loaded;
    ByteRanges atomic;  ///< Those that only atomics change.
};

/// One for each allocation, from a run on the emulator. Empty where that cannot run it, or not within the budget.
[[nodiscard]] std::optional<std::vector<Footprint>> footprints_of(const Job& job, const Device& device,
                                                                  std::chrono::duration<double> budget,
                                                                  Progress& progress);

/// The bytes of the elements that the launch wrote.
[[nodiscard]] ByteRanges written_bytes(const CapturedBuffer& buffer);

}  // namespace gridlens::analysis
