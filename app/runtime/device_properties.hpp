#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "engine/gpu_engine.hpp"

namespace gridlens::runtime {

/// CUDA 13 dropped fields from the middle of cudaDeviceProp. Within a major version, fields only take reserved room.
enum class PropertyLayout { cuda_12, cuda_13 };

/// The bytes of a cudaDeviceProp. `attribute` gives the value of a cudaDeviceAttr, or 0.
[[nodiscard]] std::vector<std::byte> device_properties(PropertyLayout layout, const gpu::Identity& identity,
                                                       const std::function<int(int)>& attribute);

}  // namespace gridlens::runtime
