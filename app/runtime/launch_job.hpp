#pragma once

#include "runtime/session.hpp"

namespace gridlens::runtime {

/// `arguments` is the program's array of pointers to them.
[[nodiscard]] std::vector<std::byte> read_parameters(Session& session, const RegisteredKernel& kernel, Word arguments);

/// With all the memory that the kernel can reach, as it is now.
[[nodiscard]] Job make_job(Session& session, const RegisteredKernel& kernel, const Launch& launch,
                           const std::vector<std::byte>& parameters);

/// Takes what the launch wrote back into the program's memory and its heap.
void keep_results(Session& session, const RegisteredKernel& kernel, const Job& job, const Capture& capture);

}  // namespace gridlens::runtime
