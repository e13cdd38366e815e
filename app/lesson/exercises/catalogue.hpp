#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "setup/exercise.hpp"

namespace gridlens {

struct ExerciseEntry {
    std::filesystem::path file;
    std::string name, title, summary;
    std::string key;  ///< As progress_key.
    bool needs_compiler = true;
    std::string problem;  ///< Why it cannot be read, if so.
};

/// Those that come with gridlens, then those in the user's own folder, each by file name.
[[nodiscard]] std::vector<ExerciseEntry> list_exercises();

[[nodiscard]] bool is_exercise_file(const std::filesystem::path& path);

/// An exercise's file: the one named, the one in a folder, or that of a name in the list. Throws an Error if none is.
[[nodiscard]] std::filesystem::path find_exercise(const std::string& name);

/// What a student's work on it is kept under. It stays the same for a copy, and when the task is corrected.
[[nodiscard]] std::string progress_key(const Exercise& exercise);

}  // namespace gridlens
