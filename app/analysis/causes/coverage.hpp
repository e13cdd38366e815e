#pragma once

#include <vector>

#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

/// Finds `uncovered`, or else `surplus-blocks`. Whether a larger grid would cover more is settled by trying: the
/// emulator runs the blocks just past the grid's edge, to see if they write what was left unwritten. So is whether
/// the index is to blame instead.
[[nodiscard]] std::vector<Finding> check_coverage(const Capture& capture, const Job& job, Progress& progress);

}  // namespace gridlens::analysis
