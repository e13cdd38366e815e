#pragma once

#include <string_view>

#include "ptx/module.hpp"

// What a driver keeps for a kernel out of its sight becomes variables of the module, so that both engines treat it as
// any other memory.
namespace gridlens::ptx {

/// The counter of a cooperative grid's barrier, whose address a kernel reads from %envreg1 and %envreg2.
inline constexpr std::string_view grid_counter = "__gridlens_grid";

/// For each surface's number, four words: the bytes of a row, the rows, the slices, and one that is spare.
inline constexpr std::string_view surface_sizes = "__gridlens_surfaces";

/// The launches that device code has asked for; toolchain/preludes.cpp defines it, and engine/child_queue.hpp describes
/// it.
inline constexpr std::string_view child_queue = "__gridlens_launches";

/// Adds the first two where they are needed, and turns the loads and stores of surfaces into plain ones.
void spell_out_driver_state(Module& module);

}  // namespace gridlens::ptx
