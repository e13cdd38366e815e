#pragma once

#include <filesystem>

#include "query/schedule.hpp"

namespace gridlens {

/// The timeline in the JSON that Perfetto and chrome://tracing read: a process for each SM, a thread for each of its
/// places for a block, and a slice for each block. Every SM's name says whether it is measured or modelled.
void write_chrome_trace(const std::filesystem::path& path, const Capture& capture, const Schedule& schedule);

}  // namespace gridlens
