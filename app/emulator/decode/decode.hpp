#pragma once

#include "core/device.hpp"
#include "emulator/machine/program.hpp"

namespace gridlens::emulator {

/// Decodes the job's kernel and all that it can call; it points into the job's module. An `observed` program tells its
/// block's Observer what it does. Throws an Error that names any instruction that cannot be run, and its line.
[[nodiscard]] Program decode(const Job& job, const Device& device, bool observed);

}  // namespace gridlens::emulator
