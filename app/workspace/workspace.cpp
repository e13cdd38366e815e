#include "workspace/workspace.hpp"

#include <algorithm>
#include <utility>

#include "capture/capture_file.hpp"
#include "capture/handout.hpp"
#include "core/text.hpp"
#include "engine/gpu_engine.hpp"
#include "engine/program_file.hpp"
#include "workspace/chrome_trace.hpp"
#include "workspace/examples.hpp"
#include "workspace/program.hpp"
#include "workspace/setup_changes.hpp"
#include "workspace/sources.hpp"

namespace gridlens {
namespace {

/// Up to here a schedule takes too little time to be worth a frame without it.
constexpr std::uint32_t blocks_scheduled_at_once = 8192;

/// What `work` threw, unless it was cancelled.
std::optional<Error> attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return Error("there is not enough memory for this launch; try a smaller one");
    } catch (const std::exception& error) {
        return Error(error.what());
    }
    return std::nullopt;
}

}  // namespace

Workspace::Workspace(std::function<void()> wake)
    : tracer(wake), wake_(std::move(wake)), launcher_(wake_), checker_(wake_), saver_(wake_) {}

void Workspace::change(Setup setup) {
    if (setup.source != setup_.source) source_ = {};
    if (setup.source != setup_.source && !setup.recorded) {
        program_.reset();
        program_files.clear();
        program_arguments.clear();
    }
    setup_ = std::move(setup);
    start(nullptr);
}

void Workspace::open(const std::string& name) {
    if (find_example(name)) return change(with_source(setup_, name));
    const std::filesystem::path path = std::filesystem::absolute(name);
    if (is_source_file(path)) return change(with_source(setup_, path.string()));
    if (current_ && current_->repeatable() && data_argument(current_->capture())) {
        const Setup& base = setup_.source == current_->setup.source ? setup_ : current_->setup;
        return change(with_data_file(base, current_->capture(), path));
    }
    notice = {
        path.filename().string() + " can only be opened as a kernel's data; first choose a kernel that takes a buffer",
        true};
}

void Workspace::run_again() {
    if (!current_ || !current_->repeatable()) return;
    setup_ = current_->setup;
    if (current_->capture().engine == EngineKind::emulator) ++setup_.seed;
    start(current_->outcome.capture);
}

void Workspace::adopt(Run run, std::shared_ptr<const ProgramRecord> program) {
    setup_ = run.setup;
    program_ = std::move(program);
    run.schedule = std::make_shared<Schedule>(run.capture(), Progress());
    show(std::move(run), request_);
}

bool Workspace::can_run_program() const { return source_.has_main || (program_ && !is_capture_file(setup_.source)); }

void Workspace::run_program() {
    notice.reset();
    checker_.cancel();
    if (!program_ || setup_.source == program_setup_.source) program_setup_ = setup_;
    program_setup_.recorded.reset();
    ProgramSetup program{.setup = program_setup_, .more_files = program_files, .collect_output = true};
    for (const std::string_view word : split(program_arguments, " ")) {
        if (!word.empty()) program.arguments.emplace_back(word);
    }
    program.on_launch = [this](std::uint64_t count) { post([this, count] { program_launches_ = count; }); };
    launcher_.submit([this, program, request = ++request_](Progress& progress) {
        post([this] { program_launches_ = 0; });
        std::shared_ptr<const ProgramRecord> record;
        const auto error =
            attempt([&] { record = std::make_shared<const ProgramRecord>(runner_.run_program(program, progress)); });
        post([this, record, error, request] {
            program_launches_.reset();
            if (record && (program_ || setup_.source == program_setup_.source)) program_ = record;
            if (request != request_) return;
            answered_ = request;
            problem_ = error;
            start_checks();
            if (record && !record->kept_launches().empty()) open_launch(record->kept_launches().front());
        });
    });
}

void Workspace::open_launch(const std::shared_ptr<const RecordedLaunch>& launch) {
    change(launch->job ? setup_for(program_setup_, launch) : Setup{.source = setup_.source, .recorded = launch});
}

void Workspace::start(CapturePtr compare_with) {
    notice.reset();
    // The checks take every core. Those of a pinned run go on, since nothing would start them again.
    if (!pinned_ || pinned_->analysis) checker_.cancel();
    // The task holds the run that it replaces, so that freeing a large one does not delay the next frame.
    launcher_.submit([this, setup = setup_, request = ++request_, compare_with = std::move(compare_with),
                      replaced = current_](Progress& progress) {
        const std::optional<Error> error = attempt([&] { launch(setup, request, compare_with, progress); });
        if (progress.cancelled()) return;
        if (error) {
            post([this, error, request] {
                if (request != request_) return;
                answered_ = request;
                problem_ = error;
                start_checks();
            });
        }
        reporting([&] { post([this, gpu = runner_.gpu_status()] { gpu_ = gpu; }); });
    });
}

void Workspace::launch(const Setup& setup, std::uint64_t request, const CapturePtr& compare_with, Progress& progress) {
    const bool saved = is_capture_file(setup.source);
    if (!saved) post([this, source = runner_.inspect(setup, progress)] { source_ = source; });
    Run run{setup, saved && setup.recorded
                       ? Outcome{.capture = setup.recorded->capture, .saved_analysis = setup.recorded->saved_analysis}
                       : runner_.run(setup, progress)};
    const CapturePtr capture = run.outcome.capture;
    if (saved) post([this, capture] { source_ = {capture->kernel.source, {capture->kernel.name}}; });
    if (saved && !setup.recorded) {
        post([this, program = load_program(setup.source), request] {
            if (request == request_) program_ = program;
        });
    }
    run.analysis = run.outcome.saved_analysis;
    if (compare_with) run.blocks_moved = blocks_moved(*compare_with, *capture);

    const bool small = capture->launch.blocks() <= blocks_scheduled_at_once;
    if (small) run.schedule = std::make_shared<Schedule>(*capture, Progress());
    post([this, run = std::move(run), request]() mutable { show(std::move(run), request); });
    if (small) return;
    // Not cancelled: this run stays on show if the next one fails.
    amend(capture, [schedule = std::make_shared<Schedule>(*capture, Progress())](Run& of) { of.schedule = schedule; });
}

void Workspace::show(Run run, std::uint64_t request) {
    const bool same_source = current_ && current_->setup.source == run.setup.source;
    selection = same_source || pinned_ ? carried_over(selection, run.outcome.capture) : Selection{};
    hover = {};
    playback.rest();
    if (!same_but_for_block(swept_, run.setup)) sweep_.clear();
    current_ = std::move(run);
    if (request != request_) return;
    answered_ = request;
    problem_.reset();
    start_checks();
}

void Workspace::start_checks() {
    std::vector<Run> runs;
    for (const std::optional<Run>* run : {&current_, &pinned_}) {
        const bool listed = *run && !runs.empty() && runs[0].outcome.capture == (*run)->outcome.capture;
        if (*run && !(*run)->analysis && !listed) runs.push_back(**run);
    }
    if (runs.empty()) return;
    checker_.submit([this, runs = std::move(runs)](Progress& progress) {
        for (const Run& run : runs) {
            std::shared_ptr<const Analysis> analysis;
            Setup setup = run.setup;
            reporting([&] { analysis = analyze(setup, run.outcome, progress); });
            // A reference that cannot be used must not hide the other findings.
            if (!analysis && !progress.cancelled() && !std::exchange(setup.expected, {}).empty())
                reporting([&] { analysis = analyze(setup, run.outcome, progress); });
            if (analysis) amend(run.outcome.capture, [analysis](Run& of) { of.analysis = analysis; });
        }
    });
}

void Workspace::save(const std::filesystem::path& path, SaveAs form) {
    if (!current_) return;
    saver_.submit([this, path, form, run = *current_](Progress& progress) {
        progress.begin("Saving");
        reporting([&] {
            const Analysis unchecked{.remarks = {"This capture was saved before its checks had finished."}};
            const Analysis& analysis = run.analysis ? *run.analysis : unchecked;
            if (form == SaveAs::chrome_trace) {
                write_chrome_trace(path, run.capture(), Schedule(run.capture(), progress));
            } else if (form == SaveAs::handout) {
                const SavedCapture handout = handout_of(run.capture(), analysis);
                save_capture(path, *handout.capture, *handout.analysis);
            } else {
                save_capture(path, run.capture(), analysis);
            }
            post([this, path] { notice = {"Saved " + path.string()}; });
        });
    });
}

void Workspace::toggle_pin() {
    pinned_ = pinned_ ? std::nullopt : current_;
    if (current_) selection = carried_over(selection, current_->outcome.capture);
    hover = {};
}

void Workspace::start_sweep() {
    if (!current_ || !current_->repeatable() || !answered()) return;
    const Capture& capture = current_->capture();
    const Argument* data = data_argument(capture);
    const int data_rank = data ? capture.buffer(data->name).layout.extent.rank() : 1;
    const int rank =
        capture.launch.block.rank() > 1 ? capture.launch.block.rank() : std::min(data_rank, capture.launch.grid.rank());
    swept_ = current_->setup;
    sweep_.clear();
    launcher_.submit([this, setup = swept_, rank](Progress& progress) {
        post([this] { sweep_.clear(); });  // Of a sweep that this one cut short.
        reporting([&] {
            for (const Dim3 block : sweep_shapes(rank)) {
                progress.throw_if_cancelled();
                if (const auto point = sweep_point(runner_, setup, block, progress))
                    post([this, point] { sweep_.push_back(*point); });
            }
        });
    });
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
    std::vector<std::function<void()>> mail;
    {
        const std::scoped_lock lock(mail_mutex_);
        mail.swap(mail_);
    }
    for (const std::function<void()>& apply : mail) apply();
    if (pinned_ && gpu::is_lost(pinned_->capture())) {
        toggle_pin();
        notice = {"The pinned run was lost when a kernel faulted on the GPU; run it and pin it again", true};
    }
    return !mail.empty();
}

void Workspace::settle() {
    do {
        while (activity()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } while (poll());
}

std::optional<Activity> Workspace::activity() const {
    for (const Worker* worker : {&launcher_, &saver_, &tracer.worker(), &checker_}) {
        if (auto activity = worker->activity()) return activity;
    }
    return std::nullopt;
}

void Workspace::cancel() {
    if (!activity()) return;
    launcher_.cancel();
    checker_.cancel();
    tracer.worker().cancel();
    notice = {"Stopped"};
    if (answered()) return;
    answered_ = request_;
    problem_ = Error("This launch was stopped before it finished.");
}

void Workspace::reporting(const std::function<void()>& work) {
    if (const std::optional<Error> error = attempt(work)) post([this, error] { notice = {error->what(), true}; });
}

void Workspace::post(std::function<void()> apply) {
    {
        const std::scoped_lock lock(mail_mutex_);
        mail_.push_back(std::move(apply));
    }
    wake_();
}

void Workspace::amend(const CapturePtr& capture, std::function<void(Run&)> apply) {
    post([this, capture, apply = std::move(apply)] {
        for (std::optional<Run>* run : {&current_, &pinned_}) {
            if (*run && (*run)->outcome.capture == capture) apply(**run);
        }
    });
}

}  // namespace gridlens
