#include "lesson/exercises/attempt.hpp"

#include <algorithm>

#include "core/conventions.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "lesson/exercises/catalogue.hpp"
#include "setup/stated_launch.hpp"

namespace gridlens {

Attempt::Attempt(Workspace& workspace, Editor& editor, Settings& settings, Exercise exercise,
                 std::filesystem::path work)
    : workspace_(workspace),
      editor_(editor),
      exercise_(std::make_shared<const Exercise>(std::move(exercise))),
      progress_(settings.exercises[progress_key(*exercise_)]) {
    std::error_code absent;
    const bool chosen = !work.empty();
    if (!chosen && exists(std::filesystem::path(progress_.file), absent)) work = progress_.file;
    if (work.empty()) {
        work = config_directory() / "work" / progress_key(*exercise_) / (exercise_->name + ".cu");
        create_directories(work.parent_path(), absent);
    }
    work_ = platform::absolute(work);
    if (!work_.is<CudaFile>()) throw Error(work.string() + " is not a .cu file");
    if (!exists(work, absent))
        write_file(work, chosen || progress_.work.empty() ? exercise_->starter.text : progress_.work);
    progress_.file = work_.text();
    static_cast<void>(workspace.ask({.source = work_}));
    editor.update();
    editor.instead = [this] {
        if (!left()) judge();
        return !left();
    };
    judge();
}

bool Attempt::judging() const { return !round_->end && workspace_.background.busy(Background::Lane::launches); }

std::string Attempt::bound_of(std::size_t check) const {
    if (check < exercise_->sizes.size() || !round_->answers) return {};
    const std::size_t budget = check - exercise_->sizes.size();
    return bound_text(exercise_->budgets[budget], round_->answers->limits[budget]);
}

void Attempt::judge() {
    round_ = std::make_shared<Round>(Round{.checks = checks_of(*exercise_), .answers = round_->answers});
    round_->runs.resize(exercise_->sizes.size());
    shown_.reset();
    seen_ = workspace_.setup();
    Document* document = editor_.document();
    if (!document) return;
    seen_.edited_source = document->text;
    round_->request = workspace_.ask(seen_);
    keep();
    workspace_.background.submit(
        errand::Judge{exercise_, round_->answers, seen_},
        [round = round_](std::shared_ptr<const Answers> answers) { round->answers = std::move(answers); },
        [round = round_](Judged judged) {
            round->checks[judged.index] = std::move(judged.check);
            if (judged.run) round->runs[judged.index] = std::move(judged.run);
        },
        [&workspace = workspace_](Runner::GpuStatus gpu) { workspace.hear(std::move(gpu)); },
        [round = round_](Ended end) { round->end = std::move(end); });
}

void Attempt::keep() {
    Document* document = editor_.document_of(work_);
    if (!document) return;
    progress_.work = document->text;
    try {
        if (document->edited()) document->save();
    } catch (const Error& error) {
        workspace_.notice = {error.what(), true};
    }
}

bool Attempt::update() {
    if (workspace_.setup() != seen_) follow_controls();
    return round_->end && !std::exchange(round_->taken, true) && !round_->end->cancelled && take_verdict();
}

bool Attempt::take_verdict() {
    if (!workspace_.answer(round_->request, round_->end->error) || round_->end->error) return false;
    const std::vector<Check>& checks = round_->checks;
    progress_.solved |= all_passed(checks);
    const auto failed = std::ranges::find(checks, Check::State::failed, &Check::state);
    show(failed == checks.end() ? round_->runs.size() - 1 : failed - checks.begin());
    return true;
}

void Attempt::show(std::size_t check) {
    const auto& runs = round_->runs;
    const std::optional<Run>& run = runs[std::min(check, runs.size() - 1)];
    const std::vector<Reason>& reasons = round_->checks[check].reasons;
    if (judging() || (!run && reasons.empty())) return;
    const std::uint64_t request = workspace_.ask();
    workspace_.background.cancel(Background::Lane::launches);
    shown_ = check;
    // A size that cannot be launched has no picture, so that of the next stands under its problem.
    const auto pictured = std::find_if(runs.begin() + static_cast<std::ptrdiff_t>(std::min(check, runs.size() - 1)),
                                       runs.end(), [](const auto& each) { return each.has_value(); });
    if (pictured != runs.end()) workspace_.adopt(**pictured);
    if (!run) workspace_.answer(request, Error("At " + reasons[0].size + ": " + reasons[0].message));
    seen_ = workspace_.setup();
}

void Attempt::follow_controls() {
    const Setup before = std::exchange(seen_, workspace_.setup());
    shown_.reset();
    Document* document = editor_.document();
    if (!document) return;
    std::string text = document->text;
    const auto extent_text = [](const std::optional<Dim3>& extent) { return extent ? to_string(*extent, ", ") : ""; };
    if (seen_.block != before.block) text = with_stated(text, "block", extent_text(seen_.block));
    if (seen_.grid != before.grid) text = with_stated(text, "grid", extent_text(seen_.grid));
    if (seen_.shared_bytes != before.shared_bytes)
        text = with_stated(text, "shared", seen_.shared_bytes ? std::to_string(*seen_.shared_bytes) : "");
    if (text == document->text) return;
    document->replace(std::move(text));
    judge();
}

void Attempt::start_over() {
    Document* document = editor_.document();
    if (!document) return;
    const std::string before = document->text;
    try {
        document->start_again(exercise_->starter.text);
        judge();
    } catch (const Error& error) {
        document->replace(before);
        workspace_.notice = {error.what(), true};
    }
}

}  // namespace gridlens
