#pragma once

#include "gpu/probes/marks.hpp"

namespace gridlens::gpu {

/// Writes an instruction that makes several accesses. Its parts are checked first, and it is left out whole unless they
/// all pass; for a tile, in all lanes.
void put_in_parts(Emitter& out, Marks& marks, const ptx::Instruction& instruction, const Access& access,
                  const ptx::Origins& origins);

}  // namespace gridlens::gpu
