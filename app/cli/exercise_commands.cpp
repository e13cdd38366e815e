#include <fmt/format.h>

#include "cli/commands.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "lesson/exercises/student_copy.hpp"
#include "run/trials.hpp"

namespace gridlens::cli {
namespace {

void refuse_to_replace(const std::string& file, const std::string& contents) {
    if (std::error_code absent; std::filesystem::exists(file, absent) && read_file(file) != contents)
        throw Error(fmt::format("{} is there already, and may hold work; give another name, or delete it", file));
}

}  // namespace

int exercises_command(bool json) {
    Json all = Json::array();
    for (const ExerciseEntry& entry : list_exercises()) {
        if (!entry.problem.empty()) {
            fmt::print(stderr, "gridlens: {}\n", entry.problem);
        } else if (json) {
            all.push_back({{"name", entry.name},
                           {"title", entry.title},
                           {"summary", entry.summary},
                           {"needs_compiler", entry.needs_compiler},
                           {"file", entry.file.string()}});
        } else {
            fmt::print("{:<20}{}{}\n", entry.name + " ", entry.title,
                       entry.needs_compiler ? "" : " (needs no compiler)");
        }
    }
    if (json) fmt::print("{}", json_text(all));
    return 0;
}

int write_exercise_files(const ExerciseOptions& options) {
    const Exercise exercise = read_exercise(find_exercise(options.name));
    if (!options.start.empty()) {
        refuse_to_replace(options.start, exercise.starter.text);
        write_file(options.start, exercise.starter.text);
    }
    for (const std::string& file : {options.copy, options.handout}) {
        if (!file.empty() && !is_exercise_file(file)) throw Error(fmt::format("{} must end in .exercise", file));
    }
    if (!options.copy.empty()) {
        refuse_to_replace(options.copy, read_file(exercise.file));
        write_file(options.copy, read_file(exercise.file));
    }
    if (options.handout.empty()) return 0;
    if (std::error_code absent;
        std::filesystem::exists(options.handout, absent) && !read_exercise(options.handout).answers)
        throw Error(
            fmt::format("--handout would overwrite the reference in {}; give it another name", options.handout));
    Runner runner;
    Progress progress;
    write_student_copy(options.handout, exercise, *answers_of(exercise, runner, progress));
    return 0;
}

}  // namespace gridlens::cli
