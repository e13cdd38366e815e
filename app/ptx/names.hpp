#pragma once

#include <string>
#include <string_view>

namespace gridlens::ptx {

/// The source's name for a PTX symbol: "ns::reduce<float>" for a function, without its return type and parameters;
/// "tile" for a variable declared inside one.
[[nodiscard]] std::string source_name(std::string_view symbol);

/// Whether the compiler made the variable for itself, such as a string, a virtual table or a maths table.
[[nodiscard]] bool is_internal(std::string_view symbol);

}  // namespace gridlens::ptx
