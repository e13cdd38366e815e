#pragma once

#include <string>

#include "ptx/module.hpp"

namespace gridlens::ptx {

[[nodiscard]] std::string print(const Operand& operand);
[[nodiscard]] std::string print(const Instruction& instruction);

/// PTX that assembles to the same program, without line or debug information.
[[nodiscard]] std::string print(const Module& module);

}  // namespace gridlens::ptx
