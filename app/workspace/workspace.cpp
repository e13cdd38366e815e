#include "workspace/workspace.hpp"

#include <algorithm>
#include <utility>

#include "core/conventions.hpp"
#include "engine/gpu_engine.hpp"
#include "setup/changes.hpp"

namespace gridlens {
namespace {

using Lane = Background::Lane;

/// Up to here a schedule takes too little time to be worth a frame without it.
constexpr std::uint32_t blocks_scheduled_at_once = 8192;

}  // namespace

// The background's tasks only ever post to `this`, since they outlive the members that follow `background`.
Workspace::Workspace(std::function<void()> wake)
    : background(std::move(wake), [this](Notice told) { notice = std::move(told); }) {}

void Workspace::take(Setup setup) {
    if (setup.source != setup_.source) source_ = {};
    if (setup.source != setup_.source && !setup.recorded) program = {};
    setup_ = std::move(setup);
}

void Workspace::change(Setup setup) {
    take(std::move(setup));
    start();
}

void Workspace::open(const std::string& name) {
    const Source source(name);
    if (!source.is<ExampleName>() || source.example()) return change(with_source(setup_, source.absolute()));
    const std::filesystem::path path = platform::absolute(name);
    if (current_ && current_->repeatable() && data_argument(current_->capture())) {
        const Setup& base = setup_.source == current_->setup.source ? setup_ : current_->setup;
        return change(with_data_file(base, current_->capture(), path));
    }
    notice = {
        path.filename().string() + " can only be opened as a kernel's data; first choose a kernel that takes a buffer",
        true};
}

void Workspace::open_launch(const std::shared_ptr<const RecordedLaunch>& launch) {
    take(launch->job ? setup_for(program.setup, launch) : Setup{.source = setup_.source, .launch = launch->number});
    start({}, launch);
}

void Workspace::run_again() {
    if (!current_ || !current_->repeatable()) return;
    setup_ = current_->setup;
    if (current_->capture().engine == EngineKind::emulator) ++setup_.seed;
    start(current_->outcome.capture);
}

void Workspace::adopt(Run run) {
    setup_ = run.setup;
    run.schedule = std::make_shared<Schedule>(run.capture(), Progress());
    show(std::move(run), request_);
}

std::uint64_t Workspace::ask() {
    notice.reset();
    // The checks take every core. Those of a pinned run go on, since nothing would start them again.
    if (!pinned_ || pinned_->analysis) background.cancel(Lane::checks);
    return ++request_;
}

bool Workspace::answer(std::uint64_t request, std::optional<Error> problem) {
    if (request != request_) return false;
    answered_ = request;
    problem_ = std::move(problem);
    start_checks();
    return true;
}

void Workspace::start(CapturePtr compare_with, std::shared_ptr<const RecordedLaunch> as_recorded) {
    // The task holds the run that it replaces, so that freeing a large one does not delay the next frame.
    background.launch([this, setup = setup_, request = ask(), compare_with = std::move(compare_with),
                       as_recorded = std::move(as_recorded), replaced = current_](Runner& runner, Progress& progress) {
        const std::optional<Error> error = attempt([&] {
            // A launch of a recording that is open no longer needs the file.
            const bool in_memory = as_recorded && !as_recorded->job;
            background.post([this,
                             source = in_memory ? source_info(*as_recorded->capture) : runner.inspect(setup, progress),
                             reopened = setup.source.is<CaptureFile>() && !in_memory, request] {
                source_ = source;
                if (reopened && request == request_) program.record = source.program;
            });
            Run run{setup, as_recorded ? outcome_of(*as_recorded) : runner.run(setup, progress)};
            run.analysis = run.outcome.saved_analysis;
            if (compare_with) run.blocks_moved = blocks_moved(*compare_with, run.capture());
            deliver(std::move(run), request);
        });
        if (progress.cancelled()) return;
        if (error) background.post([this, error, request] { answer(request, error); });
        background.reporting([&] { background.post([this, gpu = runner.gpu_status()] { gpu_ = gpu; }); });
    });
}

void Workspace::deliver(Run run, std::uint64_t request) {
    const CapturePtr capture = run.outcome.capture;
    const bool small = capture->launch.blocks() <= blocks_scheduled_at_once;
    if (small) run.schedule = std::make_shared<Schedule>(*capture, Progress());
    background.post([this, run = std::move(run), request]() mutable { show(std::move(run), request); });
    if (small) return;
    // Not cancelled: this run stays on show if the next one fails.
    background.post([this, capture, schedule = std::make_shared<Schedule>(*capture, Progress())] {
        amend(capture, [&](Run& of) { of.schedule = schedule; });
    });
}

void Workspace::show(Run run, std::uint64_t request) {
    const bool same_source = current_ && current_->setup.source == run.setup.source;
    selection = same_source || pinned_ ? carried_over(selection, run.outcome.capture) : Selection{};
    hover = {};
    playback.rest();
    current_ = std::move(run);
    answer(request, std::nullopt);
}

void Workspace::start_checks() {
    std::vector<Run> runs;
    for (const std::optional<Run>* run : {&current_, &pinned_}) {
        const bool listed = *run && !runs.empty() && runs[0].outcome.capture == (*run)->outcome.capture;
        if (*run && !(*run)->analysis && !listed) runs.push_back(**run);
    }
    if (runs.empty()) return;
    background.submit(Lane::checks, [this, runs = std::move(runs)](Progress& progress) {
        for (const Run& run : runs) {
            std::shared_ptr<const Analysis> analysis;
            Setup setup = run.setup;
            const auto check = [&] { analysis = analyze(setup, run.outcome, progress); };
            background.reporting(check);
            // A reference that cannot be used must not hide the other findings.
            if (!analysis && !progress.cancelled() && !std::exchange(setup.expected, {}).empty())
                background.reporting(check);
            if (!analysis) continue;
            background.post([this, capture = run.outcome.capture, analysis] {
                amend(capture, [&](Run& of) { of.analysis = analysis; });
            });
        }
    });
}

void Workspace::amend(const CapturePtr& capture, const std::function<void(Run&)>& apply) {
    for (std::optional<Run>* run : {&current_, &pinned_}) {
        if (*run && (*run)->outcome.capture == capture) apply(**run);
    }
}

void Workspace::toggle_pin() {
    pinned_ = pinned_ ? std::nullopt : current_;
    if (current_) selection = carried_over(selection, current_->outcome.capture);
    hover = {};
}

double Workspace::duration_ns() const {
    const auto of = [](const std::optional<Run>& run) { return run ? run->capture().counts.duration_ns : 0; };
    return static_cast<double>(std::max<std::uint64_t>({of(current_), of(pinned_), 1}));
}

void Workspace::step(bool forward) {
    if (!current_ || !current_->schedule) return;
    if (!playback.at_ns && forward) return playback.seek(0, duration_ns());
    const auto next = current_->schedule->next_event(playback.at_ns.value_or(duration_ns()), forward);
    playback.seek(next ? *next : forward ? duration_ns() : 0, duration_ns());
}

bool Workspace::poll() {
    const bool news = background.poll();
    if (pinned_ && gpu::is_lost(pinned_->capture())) {
        toggle_pin();
        notice = {"The pinned run was lost when a kernel faulted on the GPU; run it and pin it again", true};
    }
    return news;
}

void Workspace::settle() {
    do {
        while (activity()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } while (poll());
}

void Workspace::cancel() {
    if (!activity()) return;
    for (const Lane lane : {Lane::launches, Lane::checks, Lane::traces}) background.cancel(lane);
    notice = {"Stopped"};
    if (answered()) return;
    answered_ = request_;
    problem_ = Error("This launch was stopped before it finished.");
}

}  // namespace gridlens
