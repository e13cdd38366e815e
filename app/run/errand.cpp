#include "run/errand.hpp"

#include "analysis/trace/trace.hpp"
#include "emulator/emulator.hpp"
#include "run/contest.hpp"
#include "run/revival.hpp"
#include "run/speed.hpp"
#include "run/sweep.hpp"
#include "run/trials.hpp"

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

struct Performer {
    Runner& runner;
    Progress& progress;
    const Tell& tell;

    void operator()(const errand::Launch& launch) const {
        const std::optional<Error> error = attempt([&] { run(launch); });
        progress.throw_if_cancelled();
        reporting([&] { tell(runner.gpu_status()); });
        if (error) throw Error(*error);
    }

    void operator()(const errand::Program& asked) const {
        ProgramSetup program = asked.program;
        program.on_launch = [&](std::uint64_t count) { tell(LaunchesBegun{count}); };
        program.on_launch(0);
        tell(std::make_shared<const ProgramRecord>(runner.run_program(program, progress)));
    }

    void operator()(const errand::Sweep& sweep) const {
        const auto saved = sweep.saved ? revived_job(*sweep.saved, false) : nullptr;
        Setup setup = sweep.setup;
        for (const Dim3 block : sweep_shapes(sweep.rank)) {
            progress.throw_if_cancelled();
            setup.block = block;
            Outcome outcome;
            try {
                outcome =
                    saved ? run_with_block(*saved, sweep.saved->device, block, progress) : runner.run(setup, progress);
            } catch (const Error&) {
                continue;  // The device cannot launch that block.
            }
            const Capture& capture = *outcome.capture;
            tell(SweepPoint{block, 1 - static_cast<double>(capture.counts.working_threads) / capture.launch.threads(),
                            occupied_share(capture.device, capture.occupancy, capture.launch.threads_per_block()),
                            runner.plain_time_ns(outcome, progress),
                            capture.cost ? std::optional<double>(capture.cost->modelled_ns) : std::nullopt,
                            !capture.faults.empty()});
        }
    }

    void operator()(const errand::Compare& compare) const {
        std::vector<Setup> unchecked = compare.rivals;
        for (Setup& setup : unchecked) setup.check = false;
        Contest contest(std::move(unchecked), runner);
        for (std::size_t i = 0; i < compare.rivals.size(); ++i) {
            Rival rival{compare.rivals[i]};
            const std::optional<Error> error = attempt([&] {
                Contest::Entry entry = contest.enter(i, progress);
                rival.setup.arguments = std::move(entry.run.setup.arguments);
                rival.contender = std::move(entry.contender);
            });
            progress.throw_if_cancelled();
            if (error) rival.contender = {contest.name_of(i), error->what()};
            tell(std::move(rival));
        }
    }

    void operator()(const errand::Judge& asked) const {
        const auto answers = asked.answers ? asked.answers : answers_of(*asked.exercise, runner, progress);
        tell(answers);
        judge(*asked.exercise, *answers, asked.work, runner, progress, tell);
        tell(runner.gpu_status());
    }

    void operator()(const errand::Speed& speed) const {
        tell(Learnt{speed.run.outcome.capture, nullptr, with_speed(speed.run, true, runner, progress)});
    }

    void operator()(const errand::Check& check) const {
        for (const Run& run : check.runs) {
            const CapturePtr& capture = run.outcome.capture;
            if (!run.schedule) tell(Learnt{capture, std::make_shared<const Schedule>(*capture, progress)});
            if (run.analysis || check.schedules_only) continue;
            Setup setup = run.setup;
            const auto analyse = [&] { tell(Learnt{capture, nullptr, analyze(setup, run.outcome, progress)}); };
            // A reference that cannot be used must not hide the other findings.
            if (!reporting(analyse) && !std::exchange(setup.expected, {}).empty()) reporting(analyse);
        }
    }

    void operator()(const errand::Trace& trace) const {
        progress.begin("Tracing");
        tell(std::make_shared<const analysis::BlockTrace>(analysis::trace_block(
            job_to_trace(trace.outcome), trace.device, trace.block, {.seed = trace.seed}, progress)));
    }

    void operator()(const errand::Save& save) const {
        progress.begin("Saving");
        save_as(save.form, save.path, save.run.capture(), analysis_so_far(save.run));
        tell(Notice{"Saved " + save.path.string()});
    }

    void operator()(const errand::Page& page) const {
        write_page(page.path, page.plan, runner, progress);
        tell(Notice{"Saved " + page.path.string()});
    }

    void run(const errand::Launch& launch) const {
        const auto& [setup, recorded, compare_with, replaced] = launch;
        // A launch of a recording that is open no longer needs the file.
        tell(recorded && !recorded->job ? source_info(*recorded->capture) : runner.inspect(setup, progress));
        Run run{setup, recorded ? runner.reopen(setup, *recorded, progress) : runner.run(setup, progress)};
        const Capture& capture = run.capture();
        run.analysis = run.outcome.saved_analysis;
        if (compare_with && compare_with->engine == capture.engine)
            run.blocks_moved = blocks_moved(*compare_with, capture);
        if (capture.launch.blocks() <= blocks_scheduled_at_once)
            run.schedule = std::make_shared<const Schedule>(capture, Progress());
        tell(std::move(run));
    }

    /// Tells what `work` throws, and is then false.
    bool reporting(const std::function<void()>& work) const {
        const std::optional<Error> error = attempt(work);
        if (error) tell(Notice{error->what(), true});
        return !error;
    }
};

}  // namespace

void perform(const Errand& errand, Runner& runner, Progress& progress, const Tell& tell) {
    std::optional<Error> error = attempt([&] { std::visit(Performer{runner, progress, tell}, errand); });
    tell(Ended{progress.cancelled(), std::move(error)});
}

}  // namespace gridlens
