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
#include "run/deadline.hpp"
#include "run/example_code.hpp"
#include "run/trials.hpp"

namespace gridlens::cli {
namespace {

void write_feedback(const std::filesystem::path& folder, const Exercise& exercise, std::span<const grade::Row> rows) {
    make_folder(folder);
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
