#pragma once

#include <string>

#include "capture/capture.hpp"
#include "workspace/setup.hpp"

namespace gridlens {

/// The launch as CUDA host code: the two dim3 lines and the call.
[[nodiscard]] std::string launch_code(const Capture& capture);

/// A `gridlens run …` line, quoted for a shell, that repeats the set-up.
[[nodiscard]] std::string launch_command(const Setup& setup);

}  // namespace gridlens
