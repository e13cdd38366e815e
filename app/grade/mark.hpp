#pragma once

#include <string>
#include <vector>

#include "run/judge.hpp"

namespace gridlens::grade {

struct Picture {
    std::string title;
    std::string png;  ///< In base 64.
};

/// What one submission came to.
struct Mark {
    std::vector<Check> checks;
    std::vector<Reason> stopped;  ///< Why the checks did not all run.
    std::string pictured;         ///< The buffer and the size that the pictures are of.
    std::vector<Picture> pictures;

    [[nodiscard]] bool passed() const { return all_passed(checks); }
    /// Each mistake once, at the smallest size that shows it.
    [[nodiscard]] std::vector<Reason> reasons() const;
};

/// Between the grader and its child.
[[nodiscard]] std::string mark_text(const Mark& mark);
[[nodiscard]] Mark read_mark(std::string_view text);

}  // namespace gridlens::grade
