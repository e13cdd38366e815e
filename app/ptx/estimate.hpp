#pragma once

#include "core/device.hpp"
#include "ptx/module.hpp"

namespace gridlens::ptx {

/// What an assembler is likely to give the kernel. Its shared memory is added up; its registers follow from the most
/// values that are alive at once.
[[nodiscard]] KernelResources estimate_resources(const Module& module, const Function& entry);

}  // namespace gridlens::ptx
