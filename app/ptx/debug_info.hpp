#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::ptx {

/// One entry of DWARF's tree: a function, parameter, variable or type.
struct DebugEntry {
    std::uint64_t tag = 0;
    std::map<std::uint64_t, std::uint64_t> numbers;  ///< By attribute; a member's location is its offset.
    std::string name, linkage_name;
    std::vector<std::uint64_t> children;
    std::string first_label, end_label;  ///< Of a scope.
    /// Where a variable is: in these registers by turns, or at this symbol plus its location's number.
    std::vector<std::string> registers;
    std::string symbol;
};

/// The entries of PTX compiled with -G, by their offset, which is how they refer to each other.
/// Empty where there are none; those before any damage are kept.
[[nodiscard]] std::map<std::uint64_t, DebugEntry> read_debug_info(std::string_view ptx);

}  // namespace gridlens::ptx
