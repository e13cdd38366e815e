#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "setup/exercise.hpp"

// An exercise with the answers in place of the kernels that gave them.
namespace gridlens {

/// The text of its file.
[[nodiscard]] std::string student_copy(const Exercise& exercise, const Answers& answers);

/// Writes that, and beside it the data files that the exercise names.
void write_student_copy(const std::filesystem::path& file, const Exercise& exercise, const Answers& answers);

/// The section `## Answers`. Throws an Error if it is damaged, or not for the exercise's sizes and budgets.
[[nodiscard]] std::shared_ptr<const Answers> read_answers(std::string_view json, const Exercise& exercise);

}  // namespace gridlens
