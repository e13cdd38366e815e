#pragma once

#include <string_view>

namespace gridlens::toolchain {

/// CUDA that stands in for the device runtime. A launch is only noted in a queue; run/children.cpp carries it out.
[[nodiscard]] std::string_view device_runtime_prelude();

}  // namespace gridlens::toolchain
