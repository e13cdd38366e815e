#pragma once

#include "emulator/decode/lowering.hpp"
#include "ptx/tiles.hpp"

namespace gridlens::emulator {

/// All lanes of the warp meet, so that the ops after it may read each other's registers.
void meet_for_tile(Lowering& l, WarpSync kind);

/// The registers of a fragment, which may be more than it fills.
[[nodiscard]] std::span<const ptx::Operand> registers_of(const ptx::Operand& operand, const ptx::Fragment& fragment);

void lower_product(Lowering& l, const ptx::TileInstruction& tile);

}  // namespace gridlens::emulator
