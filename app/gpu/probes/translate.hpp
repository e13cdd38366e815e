#pragma once

#include <string>

#include "gpu/probes/emitter.hpp"

// From the addresses that a kernel sees to real ones.
namespace gridlens::gpu {

/// The operand [name].
[[nodiscard]] ptx::Operand address_in(std::string name);

/// Leaves the operand's address, as the kernel sees it, in %gl_address.
void put_address(Emitter& out, const ptx::Operand& address);

/// For %gl_address, leaves the Slot's address in %gl_d0, the offset into it in %gl_d1 and the real address in %gl_d2.
/// %gl_p2 tells whether the address is outside every allocation's slot.
void put_lookup(Emitter& out);

/// Writes an instruction that no guard knows, with those of its addresses that lie in an allocation made real.
void put_translated(Emitter& out, ptx::Instruction instruction);

}  // namespace gridlens::gpu
