#pragma once

#include <span>
#include <string>

#include "core/json.hpp"
#include "grade/grader.hpp"

// A class's results in each form; docs/grading.md describes them.
namespace gridlens::grade {

[[nodiscard]] std::string table_text(const Exercise& exercise, std::span<const Row> rows);
[[nodiscard]] std::string csv_text(const Exercise& exercise, std::span<const Row> rows);
[[nodiscard]] Json checks_json(const std::vector<Check>& all);
[[nodiscard]] std::string class_json(const Exercise& exercise, std::span<const Row> rows);

/// Gradescope's results.json, where the rows are all that one student sent.
[[nodiscard]] std::string gradescope_json(const Exercise& exercise, std::span<const Row> rows);

}  // namespace gridlens::grade
