#pragma once

#include <filesystem>

#include "analysis/trace/trace.hpp"

namespace gridlens::analysis {

/// The block's shared memory and variables at the end of each phase, as JSON; docs/command-line.md describes it.
void write_phases(const std::filesystem::path& path, const BlockTrace& trace);

}  // namespace gridlens::analysis
