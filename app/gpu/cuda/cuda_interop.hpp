#pragma once

#include "capture/interop.hpp"

namespace gridlens::gpu {

/// Copies from DeviceMemory.
[[nodiscard]] const Interop& cuda_interop();

}  // namespace gridlens::gpu
