#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "capture/handout.hpp"
#include "capture/json.hpp"
#include "capture/verdict.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/shortages.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/program_file.hpp"
#include "workspace/runner.hpp"

namespace gridlens::cli {
namespace {

struct CheckedLaunch {
    std::shared_ptr<const RecordedLaunch> launch;
    std::shared_ptr<const Analysis> analysis;
    std::vector<Finding> findings;
};

std::string event_line(const ProgramEvent& event) {
    return fmt::format("  {:<20} {}{}{}{}{}\n", fmt::format("{}:{}", event.place.file, event.place.line), event.name,
                       event.kind == ProgramEvent::Kind::launch || event.detail.empty() ? "" : ", ", event.detail,
                       event.repeats > 1 ? fmt::format(", {} times", with_commas(event.repeats)) : "",
                       event.failed ? ", failed" : "");
}

std::string text_of(const ProgramRecord& record, const std::vector<CheckedLaunch>& checked) {
    std::string text = fmt::format("gridlens: {} launch{} on {}", with_commas(record.launches),
                                   record.launches == 1 ? "" : "es", engine_words(record.engine, record.device));
    if (record.moved_to_emulator > 0)
        text += fmt::format("; but {} on the emulator, modelled", with_commas(record.moved_to_emulator));
    text += '\n';
    constexpr std::size_t most_lines = 40;
    for (std::size_t i = 0; i < std::min(record.events.size(), most_lines); ++i) text += event_line(record.events[i]);
    if (record.events.size() > most_lines)
        text += fmt::format("  and {} more; --json lists them\n", record.events.size() - most_lines);
    for (const HostFinding& finding : record.findings) {
        text += finding_line(finding.place.file, finding.place.line, finding.severity, finding.kind, finding.count,
                             finding.message);
    }
    std::set<std::tuple<std::string, int, FindingKind>> told;
    for (const auto& [launch, analysis, findings] : checked) {
        const Capture& capture = *launch->capture;
        for (const Finding& finding : findings) {
            if (!told.emplace(capture.kernel.name, finding.line, finding.kind).second) continue;
            text += finding_line(capture.kernel.source_name, finding.line, severity_of(finding.kind),
                                 name_of(finding.kind), finding.count, finding.message);
        }
        text += fmt::format("Launch {}, {}: {}\n", launch->number, capture.kernel.name, verdict(capture, *analysis));
        for (const auto* remarks : {&capture.remarks, &analysis->remarks}) {
            for (const std::string& remark : *remarks) text += fmt::format("  {}\n", remark);
        }
    }
    for (const std::string& remark : record.remarks) text += remark + '\n';
    return text;
}

std::string json_of(const ProgramRecord& record, const std::vector<CheckedLaunch>& checked) {
    Json json = {{"format", 1},
                 {"engine", name_of(record.engine)},
                 {"device", record.device.name},
                 {"placement", placement_of(record.engine)},
                 {"status", record.status ? Json(*record.status) : Json()},
                 {"launches", record.launches},
                 {"moved_to_emulator", record.moved_to_emulator},
                 {"events", Json::array()},
                 {"findings", Json::array()},
                 {"captures", Json::array()},
                 {"remarks", record.remarks}};
    if (!record.stopped_by.empty()) json["stopped_by"] = record.stopped_by;
    for (const ProgramEvent& event : record.events) {
        json["events"].push_back({{"name", event.name},
                                  {"detail", event.detail},
                                  {"file", event.place.file},
                                  {"line", event.place.line},
                                  {"count", event.repeats},
                                  {"failed", event.failed}});
    }
    for (const HostFinding& finding : record.findings) {
        json["findings"].push_back({{"kind", finding.kind},
                                    {"severity", name_of(finding.severity)},
                                    {"file", finding.place.file},
                                    {"line", finding.place.line},
                                    {"count", finding.count},
                                    {"message", finding.message}});
    }
    for (const CheckedLaunch& each : checked) {
        json["captures"].push_back(Json::parse(json_report(*each.launch->capture, *each.analysis)));
        json["captures"].back()["number"] = each.launch->number;
    }
    return json_text(json);
}

void save_files(const RunOptions& options, ProgramRecord record, const std::vector<CheckedLaunch>& checked,
                Outputs& outputs) {
    std::vector<SavedCapture> captures;
    for (const auto& [launch, analysis, findings] : checked) {
        captures.push_back(options.handout ? handout_of(*launch->capture, *analysis)
                                           : SavedCapture{launch->capture, analysis});
        if (options.save.empty()) continue;
        std::filesystem::path path = options.save;
        if (captures.size() > 1)
            path.replace_filename(
                fmt::format("{}-{}{}", path.stem().string(), launch->number, path.extension().string()));
        outputs.attempt([&] { save_capture(path, *captures.back().capture, *captures.back().analysis); });
    }
    if (options.handout) {
        for (ProgramEvent& event : record.events) event.place.text.clear();
        for (HostFinding& finding : record.findings) finding.place.text.clear();
    }
    if (!options.record.empty()) outputs.attempt([&] { save_program(options.record, record, captures); });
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

}  // namespace

int program_command(const RunOptions& options, ProgramSetup program) {
    if (options.handout && options.save.empty() && options.record.empty())
        throw Error("--handout needs --save FILE or --record FILE");
    program.setup = options.setup;
    program.collect_output = !options.record.empty();
    if (!options.json) program.on_launch = progress_lines();
    Runner runner;
    Progress running;
    const ProgramRecord record = [&] {
        const InterruptWatch watch([&] { running.cancel(); });
        return runner.run_program(program, running);
    }();

    fmt::print("{}", record.output);
    std::fflush(stdout);

    bool failed =
        std::ranges::any_of(record.findings, [&](const HostFinding& each) { return each.severity >= options.fail_on; });
    std::vector<CheckedLaunch> checked;
    for (const auto& launch : record.kept_launches()) {
        Progress progress;
        const Setup setup = setup_for(options.setup, launch);
        const auto analysis = analyze(setup, runner.run(setup, progress), progress);
        checked.push_back({launch, analysis, all_findings(*launch->capture, *analysis)});
        failed |= std::ranges::any_of(checked.back().findings,
                                      [&](const Finding& each) { return severity_of(each.kind) >= options.fail_on; });
    }
    if (!options.json) explain_emulator(options.setup, runner);
    Outputs outputs;
    save_files(options, record, checked, outputs);
    fmt::print(stderr, "{}", options.json ? json_of(record, checked) : text_of(record, checked));
    if (!record.stopped_by.empty() && !options.json)
        fmt::print(stderr, "gridlens: the program was stopped at {}\n", record.stopped_by);
    if (outputs.failed) return 2;
    return failed ? 1 : record.status.value_or(record.stopped_by.empty() ? 130 : 1);
}

}  // namespace gridlens::cli
