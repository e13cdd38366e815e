#pragma once

#include "emulator/machine/warp.hpp"

// Tells an observer what only a thread itself can see.
namespace gridlens::emulator {

/// For the start of a straight run of op->immediate instructions.
const Op* tell_reached(const Op* op, Warp& warp);

/// For the local op->immediate, whose value is in op->in[0]; null for a predicate.
[[nodiscard]] Handler assignment_teller(Width width);

/// After the access, whose offsets are into the warp's local memory. A store also sets the locals that lie there.
void tell_local_access(const Op* op, Warp& warp, LaneMask lanes, Row<u32> offsets);

}  // namespace gridlens::emulator
