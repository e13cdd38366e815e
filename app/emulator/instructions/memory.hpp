#pragma once

#include "emulator/decode/lowering.hpp"

// What the instructions that name a state space or an address have in common.
namespace gridlens::emulator {

/// Generic where there is none.
ptx::Space take_space(Lowering& l);
Scope take_scope(Lowering& l);

/// Takes the modifiers that say how an access is ordered and cached.
[[nodiscard]] AccessForm take_access_form(Lowering& l, Fault::Access kind, ptx::Space space);

/// An op for an access `offset` bytes after the address operand, lacking only its handler and its values.
[[nodiscard]] Op access_op(Lowering& l, const ptx::Operand& address, AccessForm form, s64 offset = 0);

/// The items of a vector operand, or the operand itself; as many as .v2, .v4 or .v8 says.
[[nodiscard]] std::span<const ptx::Operand> take_elements(Lowering& l, const ptx::Operand& operand);

}  // namespace gridlens::emulator
