#pragma once

#include "gpu/probes/emitter.hpp"
#include "gpu/probes/marks.hpp"

namespace gridlens::gpu {

/// Writes an access with its guard, at its real address. A load that fails gives zeros.
/// A part of an instruction is only checked and marked.
void put_guarded(Emitter& out, Marks& marks, const ptx::Instruction& instruction, const Access& access);

/// Likewise an instruction that samples a texture.
void put_sample(Emitter& out, Marks& marks, const ptx::Instruction& instruction);

/// Clears the operand's registers, under a guard such as "@%p ".
void put_zeros(Emitter& out, const ptx::Operand& target, const char* guard);

}  // namespace gridlens::gpu
