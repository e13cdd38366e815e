#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "capture/verdict.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "report/program_report.hpp"
#include "run/deadline.hpp"
#include "run/page.hpp"
#include "run/runner.hpp"

namespace gridlens::cli {
namespace {

void save_files(const RunOptions& options, const ProgramRecord& record, std::span<const CheckedLaunch> checked,
                Outputs& outputs) {
    for (const CheckedLaunch& each : checked.first(options.save.empty() ? 0 : checked.size())) {
        std::filesystem::path path = options.save;
        if (&each != checked.data())
            path.replace_filename(
                fmt::format("{}-{}{}", path.stem().string(), each.launch->number, path.extension().string()));
        outputs.attempt([&] { save_as(options.save_form(), path, *each.launch->capture, *each.analysis); });
    }
    if (!options.record.empty())
        outputs.attempt([&] { save_recording(options.record, record, checked, options.handout); });
}

/// Says now and then that a long run is still going.
std::function<void(std::uint64_t)> progress_lines() {
    using Clock = std::chrono::steady_clock;
    return [last = std::optional<Clock::time_point>()](std::uint64_t launches) mutable {
        if (!last) last = Clock::now();
        if (Clock::now() - *last < std::chrono::seconds(5)) return;
        last = Clock::now();
        fmt::print(stderr, "gridlens: at launch {}; Ctrl+C stops the program and reports on it so far\n",
                   with_commas(launches));
    };
}

/// Ctrl+C stops only the program, so that what it did is still checked.
ProgramRecord run_in_time(Runner& runner, const ProgramSetup& program, Deadline& deadline) {
    Progress running;
    const InterruptWatch watch([&] { running.cancel(); });
    const std::stop_callback at_deadline(deadline.progress.stop_token(), [&] {
        deadline.progress.begin(running.stage());
        running.cancel();
    });
    try {
        return runner.run_program(program, running);
    } catch (const Cancelled&) {
        if (!deadline.passed()) throw;
        return {};
    }
}

std::shared_ptr<const Analysis> check_in_time(const Setup& setup, const RecordedLaunch& launch,
                                              Deadline& deadline) try {
    deadline.progress.throw_if_cancelled();
    return analyze(setup, outcome_of(launch), deadline.progress);
} catch (const Cancelled&) {
    return std::make_shared<const Analysis>();
}

}  // namespace

int program_command(const RunOptions& options, ProgramSetup program) {
    if (options.handout && options.save.empty() && options.record.empty() && options.html.empty())
        throw Error("--handout needs --save FILE or --record FILE, or --html FILE");
    program.setup = options.setup;
    program.collect_output = !options.record.empty() || !options.html.empty();
    if (!options.json) {
        program.on_launch = progress_lines();
        program.warn = [](const std::string& words) { fmt::print(stderr, "gridlens: {}\n", words); };
    }
    check_outputs(options, program.more_files);

    Deadline deadline(options.total_time_s);
    Runner runner;
    ProgramRecord record = run_in_time(runner, program, deadline);
    const char* doing = deadline.passed() ? deadline.progress.stage() : "Checking";

    fmt::print("{}", record.output);
    std::fflush(stdout);

    bool failed = false;
    std::vector<CheckedLaunch> checked;
    for (const auto& launch : record.kept_launches()) {
        const auto analysis = check_in_time(options.setup, *launch, deadline);
        checked.push_back({launch, analysis, all_findings(*launch->capture, *analysis)});
        failed |= std::ranges::any_of(checked.back().findings,
                                      [&](const Finding& each) { return severity_of(each.kind) >= options.fail_on; });
    }
    if (deadline.passed()) {
        const HostLine last_call =
            record.events.empty() ? HostLine{options.setup.source.name()} : record.events.back().place;
        record.findings.push_back({"timeout", Severity::error, last_call, 1, deadline.words(doing)});
    }
    failed |=
        std::ranges::any_of(record.findings, [&](const HostFinding& each) { return each.severity >= options.fail_on; });
    if (!options.json) explain_emulator(options.setup, runner);
    Outputs outputs;
    if (!options.report.empty()) outputs.attempt([&] { write_file(options.report, json_report(record, checked)); });
    save_files(options, record, checked, outputs);
    if (!options.html.empty()) {
        const PagePlan plan{
            .program = std::make_shared<const ProgramRecord>(record), .checked = checked, .handout = options.handout};
        Progress saving;
        outputs.attempt([&] { write_page(options.html, plan, runner, saving); });
    }
    fmt::print(stderr, "{}", options.json ? json_report(record, checked) : text_report(record, checked));
    if (!record.stopped_by.empty() && !options.json)
        fmt::print(stderr, "gridlens: the program was stopped at {}\n", record.stopped_by);
    if (outputs.failed && !deadline.passed()) return 2;
    return failed ? 1 : record.status.value_or(record.stopped_by.empty() ? 130 : 1);
}

}  // namespace gridlens::cli
