#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "grade/grader.hpp"

namespace gridlens::grade {

/// A page for each row and then index.html, as names of files with their text. A page stands alone, has no script, and
/// says nothing of another student.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> feedback_pages(const Exercise& exercise,
                                                                              std::span<const Row> rows);

}  // namespace gridlens::grade
