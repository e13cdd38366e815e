#include "grade/grader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "core/beside.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/toolchain.hpp"
#include "grade/confine.hpp"
#include "grade/pictures.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "lesson/exercises/student_copy.hpp"
#include "ptx/diagnostics.hpp"
#include "run/deadline.hpp"

namespace gridlens::grade {
namespace {

constexpr std::uint64_t most_memory_bytes = std::uint64_t{2} << 30;

double seconds_for_each(const Exercise& exercise) { return std::max(12 * *exercise.common.time_limit_s, 30.0); }

Reason out_of_time(const Exercise& exercise) {
    return {"timeout", 0, fmt::format("Compiling and checking it took over {} s.", seconds_for_each(exercise))};
}

/// A compiler can go on for pages, and names the folder that the file was copied to.
Reason reason_from(const Error& error, const std::filesystem::path& source) {
    constexpr std::size_t longest = 2000;
    std::string words(trim(std::string_view(error.what()).substr(0, 2 * longest)));
    for (const std::string& folder :
         {(source.parent_path() / "").string(), source.parent_path().generic_string() + "/"}) {
        for (std::size_t at = 0; (at = words.find(folder, at)) != std::string::npos;) words.erase(at, folder.size());
    }
    if (words.size() > longest) words = words.substr(0, words.rfind('\n', longest)).substr(0, longest) + "\n…";
    if (error.subject() != "source") return {error.subject() == "kernel" ? "contract" : "launch", 0, words};
    for (const ptx::Diagnostic& said : ptx::diagnostics_in(words)) {
        if (said.is_error && said.file == source.filename().string()) return {"compile-error", said.line, words};
    }
    return {"compile-error", 0, words};
}

Mark mark_apart(const Exercise& exercise, const Submission& submission, Json plan, const std::stop_token& stop) {
    constexpr double seconds_to_stop = 10;
    const TemporaryDirectory folder;
    create_directory(folder.path() / "work");
    plan["source"] = stage_submission(submission, folder.path() / "work").filename().string();
    write_file(folder.path() / "plan", json_text(plan));
    const bool in_time = toolchain::run_self({std::string(child_command), folder.path().string()}, folder.path(),
                                             seconds_for_each(exercise) + seconds_to_stop, stop);
    if (exists(folder.path() / "mark")) return read_mark(read_file(folder.path() / "mark"));
    return {checks_of(exercise),
            {in_time ? Reason{"submission", 0, "The process that checked it was ended, most likely for its memory."}
                     : out_of_time(exercise)}};
}

}  // namespace

void grade_in_child(const std::filesystem::path& folder) {
    usable_cores = 1;
    const Json plan = Json::parse(read_file(folder / "plan"));
    Exercise exercise = parse_exercise(plan.at("exercise").get<std::string>(), plan.at("file").get<std::string>());
    exercise.common.seed = plan.at("seed");
    exercise.common.time_limit_s = plan.at("time_limit_s");
    const std::filesystem::path source = folder / "work" / plan.at("source").get<std::string>();

    confine_process(most_memory_bytes, seconds_for_each(exercise));
    Deadline deadline(seconds_for_each(exercise));
    Mark mark{checks_of(exercise)};
    std::vector<std::optional<Run>> runs(exercise.sizes.size());
    try {
        Runner runner;
        judge(exercise, *exercise.answers, {.source = source, .edited_source = read_file(source), .confined = true},
              runner, deadline.progress, [&](Judged judged) {
                  mark.checks[judged.index] = std::move(judged.check);
                  if (judged.run) runs[judged.index] = std::move(judged.run);
              });
    } catch (const Error& error) {
        mark.stopped.push_back(reason_from(error, source));
    } catch (const Cancelled&) {
        mark.stopped.push_back(out_of_time(exercise));
    } catch (const std::bad_alloc&) {
        mark.stopped.push_back(
            {"submission", 0, fmt::format("It needs more than {} GiB of memory to check.", most_memory_bytes >> 30)});
    }
    if (plan.at("pictures")) add_pictures(mark, exercise, *exercise.answers, runs);
    write_file(folder / "mark", mark_text(mark));
}

std::vector<Row> grade_all(const Exercise& exercise, const Answers& answers, std::vector<Submission> submissions,
                           bool with_pictures, Progress& progress, const std::string& why_stopped,
                           const std::function<void(std::size_t)>& on_done) {
    const Json plan{{"exercise", student_copy(exercise, answers)},
                    {"file", exercise.file.string()},
                    {"seed", exercise.common.seed},
                    {"time_limit_s", *exercise.common.time_limit_s},
                    {"pictures", with_pictures}};
    std::vector<Row> rows;
    rows.reserve(submissions.size());
    for (Submission& each : submissions) rows.push_back({std::move(each), {checks_of(exercise)}});
    const auto grade = [&](Row& row) {
        try {
            if (!row.submission.problem.empty()) throw Error(row.submission.problem);
            progress.throw_if_cancelled();
            row.mark = mark_apart(exercise, row.submission, plan, progress.stop_token());
        } catch (const Cancelled&) {
            row.mark.stopped.push_back({"timeout", 0, why_stopped});
        } catch (const std::exception& error) {
            row.mark.stopped.push_back({"submission", 0, error.what()});
        }
    };
    std::atomic<std::size_t> next = 0;
    std::size_t done = 0;
    std::mutex turn;
    const auto work = [&] {
        for (std::size_t i = 0; (i = next++) < rows.size();) {
            grade(rows[i]);
            const std::scoped_lock lock(turn);
            on_done(++done);
        }
    };
    std::vector<std::jthread> workers(std::min<std::size_t>(usable_cores, rows.size()));
    for (std::jthread& worker : workers) worker = std::jthread(work);
    workers.clear();
    for (Row& row : rows) {
        if (with_pictures && row.mark.pictures.empty()) add_pictures(row.mark, exercise, answers, {});
    }
    return rows;
}

}  // namespace gridlens::grade
