#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "grade/feedback.hpp"
#include "grade/sheets.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "lesson/exercises/student_copy.hpp"
#include "run/deadline.hpp"
#include "run/example_code.hpp"
#include "run/trials.hpp"

namespace gridlens::cli {
namespace {

void refuse_to_replace(const std::string& file, const std::string& contents) {
    if (std::error_code absent; std::filesystem::exists(file, absent) && read_file(file) != contents)
        throw Error(fmt::format("{} is there already, and may hold work; give another name, or delete it", file));
}

void write_feedback(const std::filesystem::path& folder, const Exercise& exercise, std::span<const grade::Row> rows) {
    std::error_code error;
    create_directories(folder, error);
    if (error) throw Error(fmt::format("cannot make {}: {}", folder.string(), error.message()));
    for (const auto& [name, page] : grade::feedback_pages(exercise, rows)) write_file(folder / name, page);
}

/// Ctrl+C stops the children too, and what has been graded is still reported.
std::vector<grade::Row> grade_pile(const Exercise& exercise, grade::Pile pile, const GradeOptions& options) {
    Deadline deadline(options.total_time_s);
    const InterruptWatch interrupts([&] { deadline.progress.cancel(); });
    const std::string why_stopped = "It was not graded: --total-time ran out, or grading was stopped.";
    std::shared_ptr<const Answers> answers;
    try {
        Runner runner;
        answers = answers_of(exercise, runner, deadline.progress);
    } catch (const Cancelled&) {
        std::vector<grade::Row> rows;
        rows.reserve(pile.submissions.size());
        for (grade::Submission& each : pile.submissions)
            rows.push_back({std::move(each), {checks_of(exercise), {{"timeout", 0, why_stopped}}}});
        return rows;
    }
    // A machine with no compiler must not look like a class that cannot write C++.
    if (exercise.answers && !(exercise.launch_only && example_with_code(exercise.starter.text)))
        static_cast<void>(toolchain::describe());
    const std::size_t count = pile.submissions.size();
    const auto on_done = [&](std::size_t done) {
        if (errors_go_to_terminal()) fmt::print(stderr, "Graded {} of {}{}", done, count, done == count ? '\n' : '\r');
    };
    return grade::grade_all(exercise, *answers, std::move(pile.submissions), !options.feedback.empty(),
                            deadline.progress, why_stopped, on_done);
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

int grade_command(const GradeOptions& options) {
    Exercise exercise = read_exercise(find_exercise(options.exercise));
    if (options.seed && exercise.answers)
        throw Error("--seed needs the reference, and this is a student's copy of the exercise");
    exercise.common.seed = options.seed.value_or(exercise.common.seed);
    if (options.time_limit_s) exercise.common.time_limit_s = options.time_limit_s;
    check_outputs({{"--csv", options.csv}, {"--gradescope", options.gradescope}},
                  {options.submissions.begin(), options.submissions.end()});

    grade::Pile pile = grade::gather(options.submissions, exercise);
    if (!pile.passed_over.empty())
        fmt::print(stderr, "gridlens: passed over {} that {} no .cu file: {}\n",
                   counted(pile.passed_over.size(), "file"), pile.passed_over.size() == 1 ? "is" : "are",
                   Json(pile.passed_over).dump(-1, ' ', false, Json::error_handler_t::replace));
    if (pile.submissions.empty() && options.gradescope.empty()) throw Error("there is no .cu file to grade");
    const std::vector<grade::Row> rows = grade_pile(exercise, std::move(pile), options);

    Outputs outputs;
    if (!options.csv.empty()) outputs.attempt([&] { write_file(options.csv, grade::csv_text(exercise, rows)); });
    if (!options.gradescope.empty())
        outputs.attempt([&] { write_file(options.gradescope, grade::gradescope_json(exercise, rows)); });
    if (!options.feedback.empty()) outputs.attempt([&] { write_feedback(options.feedback, exercise, rows); });
    fmt::print("{}", options.json ? grade::class_json(exercise, rows) : grade::table_text(exercise, rows));
    if (outputs.failed) return 2;
    return !rows.empty() && std::ranges::all_of(rows, [](const grade::Row& row) { return row.mark.passed(); }) ? 0 : 1;
}

}  // namespace gridlens::cli
