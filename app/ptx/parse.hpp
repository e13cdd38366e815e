#pragma once

#include <string_view>

#include "ptx/module.hpp"

namespace gridlens::ptx {

/// Throws an Error, "NAME:LINE: …", on text that is not PTX. Opcodes and operand counts are not checked.
[[nodiscard]] Module parse(std::string_view text, std::string_view name = "ptx");

}  // namespace gridlens::ptx
