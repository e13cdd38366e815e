#pragma once

#include <filesystem>
#include <string_view>

#include "setup/exercise.hpp"

namespace gridlens {

inline constexpr int exercise_format = 1;

/// Throws an Error that begins with the file and the line. The files that it names are sought beside `file`.
[[nodiscard]] Exercise parse_exercise(std::string_view text, const std::filesystem::path& file);
[[nodiscard]] Exercise read_exercise(const std::filesystem::path& file);

}  // namespace gridlens
