#pragma once

#include <cstdint>

#include "ptx/module.hpp"

// A kernel as it was compiled, for the runs that measure it. These have no guards, and use real addresses.
namespace gridlens::gpu {

/// The entry, the functions that it can reach, and all variables.
[[nodiscard]] ptx::Module kernel_alone(const ptx::Module& module, const ptx::Function& entry);

/// Whether a second run is sure to reach the same addresses and to end, wherever and whenever its blocks run, and has
/// nothing in its results to show that it was another run.
[[nodiscard]] bool is_repeatable(const ptx::Module& module, const ptx::Function& entry);

/// A repeatable kernel alone, in which each warp only notes its start, its end and its place. It has two more
/// parameters: the WarpRecords, and a word for each warp that is a ThreadRecord::place without the lane.
[[nodiscard]] ptx::Module with_light_probes(const ptx::Module& module, const ptx::Function& entry);

}  // namespace gridlens::gpu
