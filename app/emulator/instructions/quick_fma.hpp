#pragma once

#include "emulator/machine/program.hpp"

namespace gridlens::emulator {

/// The platform's own handler of fma.rn, for floats or doubles; null where it has nothing better than rounding.hpp.
[[nodiscard]] Handler quick_fma(Width width);

}  // namespace gridlens::emulator
