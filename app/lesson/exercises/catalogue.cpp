#include "lesson/exercises/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "lesson/prose.hpp"
#include "run/example_code.hpp"

namespace gridlens {
namespace {

ExerciseEntry entry_of(const std::filesystem::path& file) try {
    const Exercise exercise = read_exercise(file);
    return {file,
            exercise.name,
            exercise.title,
            exercise.task.empty() ? "" : plain_text({parse_paragraph(exercise.task[0])}),
            progress_key(exercise),
            !exercise.launch_only || !example_with_code(exercise.starter.text)};
} catch (const Error& error) {
    return {.file = file, .name = file.stem().string(), .title = file.stem().string(), .problem = error.what()};
}

}  // namespace

std::vector<ExerciseEntry> list_exercises() {
    std::vector<ExerciseEntry> entries;
    for (const auto& folder : {data_directory() / "assets/exercises", config_directory() / "exercises"})
        std::ranges::transform(files_in(folder, is_exercise_file), std::back_inserter(entries), entry_of);
    return entries;
}

bool is_exercise_file(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".exercise";
}

std::filesystem::path find_exercise(const std::string& name) {
    if (is_exercise_file(name) && !std::filesystem::is_directory(name)) return name;
    const std::vector<std::filesystem::path> inside = files_in(name, is_exercise_file);
    if (inside.size() > 1)
        throw Error(fmt::format("{} holds {}; name one of them", name, counted(inside.size(), "exercise")));
    if (!inside.empty()) return inside[0];
    // The user's own come last, and take the place of one that is shipped.
    const std::vector<ExerciseEntry> entries = list_exercises();
    const auto found = std::ranges::find(entries.rbegin(), entries.rend(), name, &ExerciseEntry::name);
    if (found != entries.rend()) return found->file;
    throw Error(fmt::format(
        "'{}' is neither an exercise, nor an .exercise file or a folder with one; `gridlens exercises` lists them",
        name));
}

std::string progress_key(const Exercise& exercise) {
    return fmt::format("{}-{}", exercise.name, digest(exercise.title + '\n' + exercise.kernel).substr(0, 6));
}

}  // namespace gridlens
