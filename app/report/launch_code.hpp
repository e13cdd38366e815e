#pragma once

#include <string>

#include "capture/capture.hpp"

namespace gridlens {

/// The launch as CUDA host code: the two dim3 lines and the call.
[[nodiscard]] std::string launch_code(const Capture& capture);

}  // namespace gridlens
