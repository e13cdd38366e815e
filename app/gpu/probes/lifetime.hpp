#pragma once

#include "gpu/probes/emitter.hpp"

// The probes for a thread's course: its start, its calls, its deadline and its end.
namespace gridlens::gpu {

/// Starts the thread's records in the entry, or takes over the caller's state in any other function.
void put_prologue(Emitter& out);

void put_call(Emitter& out, const ptx::Instruction& call);
void put_return(Emitter& out);

/// Finishes the thread's records and exits. Each exit has its own copy: were they to meet in one place, the assembler
/// would rejoin a warp's lanes there, rather than after the branches and loops where the plain kernel does.
void put_exit(Emitter& out);

/// Work is counted in plain instructions. These count for more, since with the whole GPU contending for one address or
/// for the printf log they can each take a millisecond.
inline constexpr int load_work = 4, write_work = 32, call_work = 256;

/// Looks at the deadline once enough work has been done since the last look.
void put_poll(Emitter& out, int line, std::int64_t work);

/// Records a failed assertion whose text is at %gl_detail, or a trap if that is 0, and exits.
void put_trap(Emitter& out, int line);

}  // namespace gridlens::gpu
