#pragma once

#include <optional>

#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

/// The line on which 32-bit arithmetic overflows on its way to the address of a bad access, if it does.
[[nodiscard]] std::optional<int> overflow_before(const Job& job, const Device& device, const Finding& fault,
                                                 Progress& progress);

}  // namespace gridlens::analysis
