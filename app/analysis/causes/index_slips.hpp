#pragma once

#include <optional>
#include <string>

#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

/// A mistake in a thread's index that leaves part of a buffer unwritten, whatever the grid.
struct IndexSlip {
    int line = 0;  ///< Of a store to the buffer.
    std::string advice;
};

/// Looks for an index that the kernel never reads though threads collide, and tries the usual slips undone. Call it
/// only for a buffer that is known to be wrongly covered: a right kernel may write more with its index changed, too.
[[nodiscard]] std::optional<IndexSlip> find_index_slip(const Capture& capture, const Job& job,
                                                       const CapturedBuffer& buffer, Progress& progress);

}  // namespace gridlens::analysis
