#pragma once

#include <vector>

#include "run/run.hpp"

namespace gridlens {

/// The usual block shapes of a rank, with a few awkward ones, by rising size.
[[nodiscard]] std::vector<Dim3> sweep_shapes(int rank);

/// The grid is fitted again if it was fitted, and dynamic shared memory keeps its bytes for each thread.
[[nodiscard]] Outcome run_with_block(Job job, const Device& device, Dim3 block, Progress& progress);

}  // namespace gridlens
