#pragma once

#include "ptx/compiled_source.hpp"

namespace gridlens {

/// Fills in the PTX and the resources that come with the example of the source's name, for the source's architecture.
/// False for an example that comes without them.
[[nodiscard]] bool read_shipped(CompiledSource& source);

}  // namespace gridlens
