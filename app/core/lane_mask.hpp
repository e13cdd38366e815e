#pragma once

#include <bit>
#include <cstdint>

namespace gridlens {

/// Bit i stands for lane i.
using LaneMask = std::uint32_t;

/// Calls `visit` with each lane of the mask, lowest first.
template <typename Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

}  // namespace gridlens
