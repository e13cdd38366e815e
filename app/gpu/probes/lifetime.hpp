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

/// Looks at the deadline every so many times that it is passed.
void put_poll(Emitter& out, int line);

/// Records a failed assertion whose text is at %gl_detail, or a trap if that is 0, and exits.
void put_trap(Emitter& out, int line);

}  // namespace gridlens::gpu
