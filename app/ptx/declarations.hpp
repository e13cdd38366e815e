#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/parameter.hpp"

namespace gridlens::ptx {

/// What the Python package knows of a kernel whose PTX does not tell it, from a first line of
///
///     // gridlens: {"parameters": [ENTRY…], "shared": {"SYMBOL": ENTRY…}}
///
/// An entry has `name`, `type`, `scalar`, `channels` and `shape`; a parameter's also has its `offset`, and an array's
/// `count_at`, `shape_at` and perhaps `item_at`.
struct Declarations {
    std::vector<Parameter> parameters;
    std::map<std::string, Parameter> shared;
};

/// Empty where there is no such line. Throws an Error if it cannot be read.
[[nodiscard]] Declarations read_declarations(std::string_view ptx);

/// Whether all of a parameter lies within that many bytes.
[[nodiscard]] bool lies_within(const Parameter& parameter, std::uint64_t bytes);

}  // namespace gridlens::ptx
