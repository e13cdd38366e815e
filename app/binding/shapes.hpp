#pragma once

#include <vector>

#include "core/progress.hpp"
#include "engine/job.hpp"
#include "ptx/signature.hpp"
#include "ptx/usage.hpp"

namespace gridlens {

/// A program allocates only bytes. This gives its buffers rows and channels, and finds their value ranges. The strides
/// between neighbouring threads' accesses decide where they can; else the same guess as for a launch by hand.
void guess_shapes(Job& job, const std::vector<ptx::Parameter>& parameters, const ptx::Usage& usage,
                  const Device& device, Progress& progress);

/// Gives each buffer argument its present shape as its value.
void describe_buffers(Job& job, const std::vector<ptx::Parameter>& parameters);

}  // namespace gridlens
