#pragma once

#include <string>
#include <vector>

#include "capture/capture.hpp"
#include "workspace/setup.hpp"

namespace gridlens {

/// The launch as CUDA host code: the two dim3 lines and the call.
[[nodiscard]] std::string launch_code(const Capture& capture);

/// The source and the options that repeat the set-up.
[[nodiscard]] std::vector<std::string> launch_arguments(const Setup& setup);

/// A `gridlens run …` line, quoted for a shell, that repeats the set-up.
[[nodiscard]] std::string launch_command(const Setup& setup);

}  // namespace gridlens
