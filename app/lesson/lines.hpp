#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace gridlens {

/// Hands over each line of a file that a teacher wrote, with its number, and then calls `finish`. An Error from either
/// gets the file and the line in front.
void read_lines(std::string_view text, const std::filesystem::path& file,
                const std::function<void(std::string_view line, int number)>& read,
                const std::function<void()>& finish);

/// The key in lower case and the value, of what follows a setting's `>`.
[[nodiscard]] std::pair<std::string, std::string_view> setting_in(std::string_view line);

}  // namespace gridlens
