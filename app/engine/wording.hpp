#pragma once

#include <cstdint>
#include <string>

#include "capture/finding.hpp"
#include "core/launch.hpp"
#include "data/layout.hpp"
#include "engine/job.hpp"

// The words in which all findings name threads and elements.
namespace gridlens {

/// A finding of one thread, still without its message.
[[nodiscard]] Finding finding_at(FindingKind kind, int line, const Launch& launch, ThreadNumber thread);

/// "thread (9, 5) of block (2, 1)", with as many coordinates as the launch has.
[[nodiscard]] std::string thread_words(const Launch& launch, ThreadNumber thread, bool capital = false);

/// "<<<5 × 4, 16 × 16>>>", and what else there is to say of the launch.
[[nodiscard]] std::string launch_words(const Launch& launch);

/// "line 3", "line 3 of tiles.cuh".
[[nodiscard]] std::string line_words(const Job& job, int line);

/// "column 41, row 21", and in a volume its slice.
[[nodiscard]] std::string position_words(Index3 at, Dim3 extent);

/// "out[37]", or for a picture or volume "column 41, row 21 of out".
[[nodiscard]] std::string element_words(const std::string& name, const Layout& layout, std::uint64_t element);

}  // namespace gridlens
