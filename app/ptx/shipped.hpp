#pragma once

#include "ptx/compiled_source.hpp"

namespace gridlens {

/// Fills in the PTX, and the resources for the source's architecture, from files that were compiled beforehand:
/// `stem`.ptx, .debug.ptx and .resources in the data directory. False where there are none.
[[nodiscard]] bool read_shipped(CompiledSource& source, const std::string& stem);

/// Those that come with the example of the source's name.
[[nodiscard]] inline bool read_shipped(CompiledSource& source) { return read_shipped(source, "ptx/" + source.name); }

/// A line of a .resources file.
[[nodiscard]] std::string resources_line(const std::string& entry, int architecture, KernelResources resources);

}  // namespace gridlens
