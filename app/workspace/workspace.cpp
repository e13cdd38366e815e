#include "workspace/workspace.hpp"

#include <algorithm>
#include <utility>

#include "core/conventions.hpp"
#include "engine/gpu_engine.hpp"
#include "run/speed.hpp"
#include "setup/changes.hpp"

namespace gridlens {
namespace {

using Lane = Background::Lane;

bool is_whole(const Run& run) { return run.schedule && run.analysis; }

}  // namespace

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
    if (current_->capture().engine == EngineKind::emulator || current_->outcome.carried) ++setup_.seed;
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
    if (!pinned_ || is_whole(*pinned_)) background.cancel(Lane::checks);
    return ++request_;
}

std::uint64_t Workspace::ask(Setup setup) {
    take(std::move(setup));
    source_ = {};
    return ask();
}

bool Workspace::answer(std::uint64_t request, std::optional<Error> problem) {
    if (request != request_) return false;
    answered_ = request;
    problem_ = std::move(problem);
    start_checks();
    return true;
}

void Workspace::start(CapturePtr compare_with, std::shared_ptr<const RecordedLaunch> as_recorded) {
    const std::uint64_t request = ask();
    const bool reopened = setup_.source.is<CaptureFile>() && !(as_recorded && !as_recorded->job);
    background.submit(
        errand::Launch{setup_, std::move(as_recorded), std::move(compare_with),
                       std::make_shared<const std::optional<Run>>(current_)},
        [this, reopened, request](SourceInfo source) {
            source_ = std::move(source);
            if (reopened && request == request_) program.record = source_.program;
        },
        [this, request](Run run) { show(std::move(run), request); },
        [this](Runner::GpuStatus gpu) { hear(std::move(gpu)); },
        [this, request](const Ended& end) {
            if (end.error && !end.cancelled) answer(request, end.error);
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

void Workspace::start_checks(bool schedules_only) {
    std::vector<Run> runs;
    for (const std::optional<Run>* run : {&current_, &pinned_}) {
        const bool listed = *run && !runs.empty() && runs[0].outcome.capture == (*run)->outcome.capture;
        if (*run && !(schedules_only ? (*run)->schedule != nullptr : is_whole(**run)) && !listed) runs.push_back(**run);
    }
    if (runs.empty()) return;
    background.submit(errand::Check{std::move(runs), schedules_only},
                      [this](const Learnt& learnt) { take_in(learnt); });
}

void Workspace::take_in(const Learnt& learnt) {
    for (std::optional<Run>* run : {&current_, &pinned_}) {
        if (!*run || (*run)->outcome.capture != learnt.capture) continue;
        if (learnt.schedule) (*run)->schedule = learnt.schedule;
        if (learnt.analysis) (*run)->analysis = learnt.analysis;
    }
}

void Workspace::want_speed() {
    if (!current_ || !answered() || background.busy(Lane::launches) || !lacks_speed(*current_) ||
        speed_asked_.lock() == current_->outcome.capture) {
        return;
    }
    speed_asked_ = current_->outcome.capture;
    background.submit(errand::Speed{*current_}, [this](const Learnt& learnt) { take_in(learnt); });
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
    start_checks(true);  // Stopping should not take the timeline away.
    comparer.hold();
    notice = {"Stopped"};
    if (answered()) return;
    answered_ = request_;
    problem_ = Error("This launch was stopped before it finished.");
}

}  // namespace gridlens
