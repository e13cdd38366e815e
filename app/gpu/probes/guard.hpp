#pragma once

#include "gpu/probes/emitter.hpp"
#include "gpu/probes/marks.hpp"

namespace gridlens::gpu {

/// Writes an access with its guard, at its real address. A load that fails gives zeros.
void put_guarded(Emitter& out, Marks& marks, const ptx::Instruction& instruction, const Access& access);

}  // namespace gridlens::gpu
