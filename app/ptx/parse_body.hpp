#pragma once

#include <vector>

#include "ptx/tokens.hpp"

namespace gridlens::ptx {

struct SourcePlace {
    int file = 0, line = 0, column = 0;

    auto operator<=>(const SourcePlace&) const = default;
};

/// A .loc directive, which holds from one statement of the body until the next mark.
struct LineMark {
    std::size_t statement = 0;
    std::vector<SourcePlace> places;  ///< The place itself, then the calls it was inlined into, innermost first.
};

/// Reads a function's { body } into `function`, whose parameters are already there.
[[nodiscard]] std::vector<LineMark> parse_body(Tokens& tokens, Function& function);

}  // namespace gridlens::ptx
