#pragma once

#include "emulator/decode/lowering.hpp"

namespace gridlens::emulator {

/// An op at which the lanes named in `members` wait for each other, each offering `value` if there is one. Then
/// `result` runs for them, with Warp::members and Warp::offered filled in. op->in[2] and on are free for it.
[[nodiscard]] Op meeting(Lowering& l, WarpSync kind, Reg members, Reg value, Handler result);

}  // namespace gridlens::emulator
