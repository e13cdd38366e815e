#pragma once

#include "ptx/debug_types.hpp"
#include "ptx/module.hpp"

namespace gridlens::ptx {

/// The variables and parameters that a function keeps in registers or in its frame, in the order of their first values.
/// Those of a library's inlined code are left out, and so are the numbers of an array or struct past its 64th.
[[nodiscard]] std::vector<Local> locals_of(const dwarf::Node& described, const Function& function);

}  // namespace gridlens::ptx
