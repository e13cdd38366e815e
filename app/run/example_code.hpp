#pragma once

#include "ptx/compiled_source.hpp"

namespace gridlens {

/// Fills in the PTX that comes with an example whose lines say the same as the source's, but for comments and spaces.
/// A bug that is mended as its twin is then needs no compiler. False where there is no such example.
[[nodiscard]] bool read_example_code(CompiledSource& source);

}  // namespace gridlens
