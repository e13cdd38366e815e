#pragma once

#include <optional>
#include <vector>

#include "grade/mark.hpp"

// A feedback page's pictures. They need no OpenGL, which a grading server lacks.
namespace gridlens::grade {

/// Expected, got, where they differ, and which block wrote each element: for the smallest failure that is large enough
/// to show a pattern, or else the largest size. With no run there is only what was expected.
void add_pictures(Mark& mark, const Exercise& exercise, const Answers& answers,
                  const std::vector<std::optional<Run>>& runs);

}  // namespace gridlens::grade
