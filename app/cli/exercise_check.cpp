#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/limits.hpp"
#include "data/data_file.hpp"
#include "grade/sheets.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "report/files.hpp"
#include "report/report.hpp"
#include "run/judge.hpp"
#include "run/page.hpp"
#include "run/trials.hpp"

// What the window does with an exercise, for a notebook.
namespace gridlens::cli {
namespace {

struct Verdict {
    std::vector<Check> checks;
    std::optional<Judged> shown;
};

Verdict verdict_on(const Exercise& exercise, const Answers& answers, const std::string& file, Runner& runner) {
    Setup work{.source = file};
    if (!work.source.is<CudaFile>()) throw Error(file + " is not a .cu file");
    work.edited_source = read_file(file, limits::source_bytes);
    Verdict verdict{checks_of(exercise)};
    Progress progress;
    judge(exercise, answers, work, runner, progress, [&](Judged judged) {
        verdict.checks[judged.index] = judged.check;
        const bool has_failed = verdict.shown && verdict.shown->check.state == Check::State::failed;
        if (judged.run && !has_failed) verdict.shown = std::move(judged);
    });
    return verdict;
}

/// The page gets the right results as files, so that it can compare them itself.
void write_trial_page(const std::string& path, const Answers& answers, const Judged& shown, Runner& runner) {
    Run run = *shown.run;
    const TemporaryDirectory folder;
    for (const auto& [name, right] : answers.results[shown.index]) {
        const std::string file = (folder.path() / (name + ".npy")).string();
        write_data_file(file, {right.layout, right.values.all()});
        run.setup.expected[own_name(answers, run.capture().kernel.arguments, name)] = file;
    }
    Progress progress;
    write_page(path, {.run = run, .view = {{"view", "result"}}}, runner, progress);
}

}  // namespace

int check_exercise(const ExerciseOptions& options) {
    const Exercise exercise = read_exercise(find_exercise(options.name));
    Json json = {{"format", 1},
                 {"exercise", exercise.name},
                 {"title", exercise.title},
                 {"task", exercise.task},
                 {"hints", exercise.hints},
                 {"starter", exercise.starter.text},
                 {"max_score", exercise.points}};
    if (options.work.empty()) {
        if (!(options.html + options.save).empty()) throw Error("--html and --save need the .cu file to check");
        fmt::print("{}", json_text(json));
        return 0;
    }
    check_outputs({{"--html", options.html}, {"--save", options.save}}, {options.work, exercise.file});
    Runner runner;
    Progress progress;
    const auto answers = answers_of(exercise, runner, progress);
    const auto [checks, shown] = verdict_on(exercise, *answers, options.work, runner);
    json["passed"] = all_passed(checks);
    json["score"] = score_of(exercise, checks);
    json["checks"] = grade::checks_json(checks);

    Outputs outputs;
    if (shown) {
        const Run& run = *shown->run;
        json["shown"] = shown->check.name;
        json["report"] = Json::parse(json_report(run.capture(), *run.analysis));
        if (!options.save.empty())
            outputs.attempt([&] { save_as(SaveAs::capture, options.save, run.capture(), *run.analysis); });
        if (!options.html.empty()) outputs.attempt([&] { write_trial_page(options.html, *answers, *shown, runner); });
    }
    fmt::print("{}", json_text(json));
    if (outputs.failed) return 2;
    return all_passed(checks) ? 0 : 1;
}

}  // namespace gridlens::cli
