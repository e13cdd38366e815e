#pragma once

namespace gridlens::gpu {

/// An export of the NVIDIA driver's library, which is loaded on first use and stays. Null where either is missing.
[[nodiscard]] void* driver_export(const char* name);

}  // namespace gridlens::gpu
