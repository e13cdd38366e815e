#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "capture/verdict.hpp"
#include "query/schedule.hpp"
#include "run/runner.hpp"

namespace gridlens {

/// A set-up that ran, and what has been learnt of it so far.
struct Run {
    Setup setup;
    Outcome outcome;
    std::shared_ptr<const Schedule> schedule;   ///< Null for a moment after a large launch.
    std::shared_ptr<const Analysis> analysis;   ///< Null until the checks have finished.
    std::optional<std::uint32_t> blocks_moved;  ///< After running again: those on another SM than the time before.

    [[nodiscard]] const Capture& capture() const { return *outcome.capture; }
    /// Only those of the guards until the checks have finished.
    [[nodiscard]] std::vector<Finding> findings() const {
        return analysis ? all_findings(capture(), *analysis) : capture().faults;
    }
    /// False for a capture opened from a file.
    [[nodiscard]] bool repeatable() const { return outcome.job != nullptr; }
};

/// Whether a buffer was compared with values that are still at hand.
[[nodiscard]] inline bool has_expected_values(const Run& run) {
    return run.analysis && std::ranges::any_of(run.analysis->comparisons,
                                               [](const auto& each) { return !each.second.expected.empty(); });
}

/// Its analysis, or one that says that there is none yet.
[[nodiscard]] inline Analysis analysis_so_far(const Run& run) {
    return run.analysis ? *run.analysis
                        : Analysis{.remarks = {"This capture was saved before its checks had finished."}};
}

}  // namespace gridlens
