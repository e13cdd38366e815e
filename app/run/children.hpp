#pragma once

#include <functional>

#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens {

/// Runs one grid and none that it launches. `depth` is 0 for the first.
using RunGrid = std::function<Capture(const Job& job, std::uint32_t depth)>;

/// Runs a job, and then the grids that its device code has launched, each with its own descendants before the next.
///
/// The capture is the first grid's, with the tree in `children`. The others' results, output and faults are added to
/// it, and stand under the thread of the first grid that they stem from.
[[nodiscard]] Capture run_with_children(const Job& job, const RunGrid& run, Progress& progress);

}  // namespace gridlens
