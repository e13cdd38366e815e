#pragma once

#include <vector>

#include "core/progress.hpp"
#include "engine/job.hpp"
#include "ptx/signature.hpp"

namespace gridlens::runtime {

/// A program allocates only bytes. This gives its buffers rows and channels, where the strides between neighbouring
/// threads' accesses or a pair of integer arguments suggest them, and finds their value ranges.
void guess_shapes(Job& job, const std::vector<ptx::Parameter>& parameters, const Device& device, Progress& progress);

/// Gives each buffer argument its present shape as its value.
void describe_buffers(Job& job, const std::vector<ptx::Parameter>& parameters);

}  // namespace gridlens::runtime
