#pragma once

#include <cstddef>
#include <vector>

#include "runtime/session.hpp"

namespace gridlens::runtime {

/// A launch that the device accepts, with its parameters as they were at the call.
struct AskedLaunch {
    RegisteredKernel* kernel = nullptr;
    Launch launch;
    std::vector<std::byte> parameters;
};

/// Runs it, and enters it in the program's record. Gives how many more of the same may be left for `repeat_kernel`.
std::uint32_t run_kernel(Session& session, Streams::Id stream, const AskedLaunch& asked);

/// On a GPU they run with no wait between them, and again one by one if any has something to report.
void repeat_kernel(Session& session, Streams::Id stream, const AskedLaunch& asked, std::uint32_t times);

}  // namespace gridlens::runtime
