#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gridlens {

struct LessonEntry {
    std::filesystem::path file;
    std::string title, summary;
    std::string problem;  ///< Why it cannot be read, if so.
};

/// The lessons that come with gridlens, then those in the user's own folder, each by file name.
[[nodiscard]] std::vector<LessonEntry> list_lessons();

[[nodiscard]] bool is_lesson_file(const std::filesystem::path& path);

/// A lesson by its number in that list, or its file's name without the ending; else `name` as a path.
[[nodiscard]] std::filesystem::path find_lesson(const std::string& name);

}  // namespace gridlens
