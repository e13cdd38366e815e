#pragma once

#include "emulator/machine/program.hpp"

// The handlers of memory instructions. Each takes its address in op->in[0], plus op->immediate, and is described by
// op->access. A bad access is recorded and skipped, and gives 0.
namespace gridlens::emulator {

/// Into op->out; elements narrower than a word are extended. A load from shared memory whose addresses are the same
/// in every block may have a memo in op->in[1].
void make_load(Op& op, const Program& program, u32 element_bytes, bool is_signed);
/// From op->in[1] on.
void make_store(Op& op, const Program& program, u32 element_bytes);
using Texel = std::array<std::byte, 16>;
/// Reads at addresses that no register holds. The form must have a count of 0.
void gather(const Op& instruction, Warp& warp, const AccessForm& form, LaneMask lanes, const Row<u64>& addresses,
            std::span<Texel, warp_size> texels);

/// With the operands op->in[1] and op->in[2]; what was there goes to op->out[0].
[[nodiscard]] Handler atomic_handler(u32 bytes);

}  // namespace gridlens::emulator
