#pragma once

#include "core/device.hpp"
#include "core/progress.hpp"

namespace gridlens::gpu {

/// The context's device, with its clock and its rates as measured now. It takes about a second.
[[nodiscard]] Device measure_rates(Progress& progress);

/// Queues enough reading to leave nothing else in L2.
void evict_l2();

}  // namespace gridlens::gpu
