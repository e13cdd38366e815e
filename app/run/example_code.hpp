#pragma once

#include "ptx/compiled_source.hpp"

namespace gridlens {

struct Example;

/// Keeps only the lines, and the spaces that part two tokens. One with a quote, a directive or a backslash stays whole.
[[nodiscard]] std::string bare_code(std::string_view source);

/// Null if no example has the same bare code.
[[nodiscard]] const Example* example_with_code(std::string_view source);

/// Fills in the PTX that comes with an example whose lines say the same as the source's, but for comments and spaces.
/// A bug that is mended as its twin is then needs no compiler. False where there is no such example.
[[nodiscard]] bool read_example_code(CompiledSource& source);

}  // namespace gridlens
