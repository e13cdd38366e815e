#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

using FormulaValues = std::map<std::string, std::int64_t, std::less<>>;

/// Works out `(n + 255) / 256` as C does, so that dividing whole numbers rounds down. It has + - * / %, brackets, min,
/// max and ceil. Throws an Error that quotes the formula.
[[nodiscard]] double evaluate(std::string_view formula, const FormulaValues& values);

/// Likewise for formulas with commas between them, each of which must come to a whole number below 2^32.
[[nodiscard]] std::vector<std::uint32_t> evaluate_list(std::string_view formulas, const FormulaValues& values);

}  // namespace gridlens
