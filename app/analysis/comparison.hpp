#pragma once

#include <filesystem>
#include <optional>

#include "capture/analysis.hpp"
#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

/// Holds a buffer against a file of its right contents, and adds the comparison and any `wrong-result`.
///
/// Two values agree if they differ by at most `tolerance`. Unless that is 0, floats may also differ by what another
/// order of rounding explains. `job` is used to find the line that wrote a wrong element; it may be null.
void compare_buffer(const Capture& capture, const CapturedBuffer& buffer, const std::filesystem::path& reference,
                    std::optional<double> tolerance, const Job* job, Analysis& analysis, Progress& progress);

/// Likewise against an exercise's reference, which has the buffer's layout.
void compare_buffer(const Capture& capture, const CapturedBuffer& buffer, const Array<std::byte>& right,
                    std::optional<double> tolerance, const Job* job, Analysis& analysis, Progress& progress);

/// Likewise against another launch's result: how they differ, in words, or nothing if they agree.
[[nodiscard]] std::string difference_between(const CapturedBuffer& buffer, const CapturedBuffer& right,
                                             std::optional<double> tolerance);

}  // namespace gridlens::analysis
