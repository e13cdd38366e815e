#pragma once

#include <string>
#include <string_view>

#include "core/device.hpp"

// What each release of CUDA knows. Its version is as cuDriverGetVersion gives it: 12040 for 12.4.
namespace gridlens::ptx {

/// The architecture to compile for: the newest known one up to the device's own, and at least 75.
[[nodiscard]] int architecture_for(const Device& device);

/// 90 for the target "sm_90" or "sm_90a"; 0 for other text.
[[nodiscard]] int architecture_of(std::string_view target);

/// The newest architecture up to this one that the release knows. One that gridlens does not know is left to it.
[[nodiscard]] int architecture_within(int architecture, int cuda_version);

/// The version in "Cuda compilation tools, release 12.4, V12.4.131", as in the head of nvcc's PTX; 0 for other text.
[[nodiscard]] int release_in(std::string_view text);

/// "12.4" for 12040.
[[nodiscard]] std::string cuda_version_text(int version);

/// With its .version lowered to the release's, if it is higher. nvcc puts its own version on all that it writes, and an
/// older assembler refuses that, though it would take nearly every kernel. It still refuses an instruction that is new.
[[nodiscard]] std::string within_cuda(std::string_view ptx, int cuda_version);

}  // namespace gridlens::ptx
