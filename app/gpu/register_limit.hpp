#pragma once

#include "core/device.hpp"

namespace gridlens::gpu {

/// The most registers a thread may use with probes. Any block that launches without probes then launches with them.
[[nodiscard]] int register_limit(const Device& device, const KernelResources& plain);

}  // namespace gridlens::gpu
