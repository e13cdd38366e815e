#pragma once

#include "runtime/session.hpp"

namespace gridlens::runtime {

/// A job from the arguments in the program's memory, with the allocations that the kernel can reach, named and typed
/// after the parameters that point at them.
[[nodiscard]] Job make_job(Session& session, const RegisteredKernel& kernel, const Launch& launch, Word arguments);

/// Takes what the launch wrote back into the program's memory and its heap.
void keep_results(Session& session, const RegisteredKernel& kernel, const Job& job, const Capture& capture);

}  // namespace gridlens::runtime
