#pragma once

#include "core/device.hpp"

namespace gridlens::gpu {

/// The most registers a thread may use with probes. Any block that launches without probes then launches with them.
[[nodiscard]] int register_limit(const Device& device, const KernelResources& plain);

/// The most with which an SM holds as many warps as it does of the plain kernel, for any block.
[[nodiscard]] int registers_at_same_occupancy(const Device& device, const KernelResources& plain);

}  // namespace gridlens::gpu
