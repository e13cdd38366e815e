#pragma once

#include "runtime/session.hpp"

// What can stand in a stream or a graph. All that the call points at is read when the work is described.
namespace gridlens::runtime {

/// Fails the call where the device would refuse the launch. `arguments` is the program's array of pointers.
[[nodiscard]] StreamWork kernel_work(Session& session, Word stub, Launch launch, Word arguments);

[[nodiscard]] StreamWork copy_work(const cudaMemcpy3DParms& asked);

[[nodiscard]] StreamWork memset_work(const cudaMemsetParams& set);

/// Calls a function of the program's.
[[nodiscard]] StreamWork host_work(Word function, Word data);

}  // namespace gridlens::runtime
