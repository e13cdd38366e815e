#pragma once

#include <optional>

#include "core/device.hpp"
#include "engine/gpu_engine.hpp"
#include "gpu/cuda/driver.hpp"

// What the driver says of a device. None of it needs a context, so it is still answered once that is lost.
namespace gridlens::gpu {

/// Empty where the driver does not know the attribute.
[[nodiscard]] std::optional<int> query_attribute(const Driver& driver, CUdevice device, int attribute);

[[nodiscard]] Identity query_identity(const Driver& driver, CUdevice device);

/// Throws an Error for a device that is too old.
[[nodiscard]] Device query_limits(const Driver& driver, CUdevice device);

}  // namespace gridlens::gpu
