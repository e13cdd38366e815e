#pragma once

#include <optional>
#include <string_view>

// Where the NVIDIA driver differs between systems; linux/ and windows/ define it.
namespace gridlens::gpu {

/// For messages: that the library is missing, and the first driver that has CUDA 12.0.
extern const std::string_view no_driver, oldest_driver;

/// An export of the NVIDIA driver's library, which is loaded on first use and stays. Null where either is missing.
[[nodiscard]] void* driver_export(const char* name);

/// How long a kernel may safely run on a GPU that has a watchdog. Empty where that is switched off.
[[nodiscard]] std::optional<double> longest_launch_s();

}  // namespace gridlens::gpu
