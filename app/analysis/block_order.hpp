#pragma once

#include <vector>

#include "core/launch.hpp"

namespace gridlens::analysis {

/// All blocks, so that any first part of them is the best sample of that size: the corners, then the edges, then the
/// faces, and then the rest in short runs that are spread over the grid.
[[nodiscard]] std::vector<BlockNumber> edges_first(Dim3 grid);

}  // namespace gridlens::analysis
