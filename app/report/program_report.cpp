#include "report/program_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "capture/handout.hpp"
#include "capture/json.hpp"
#include "capture/verdict.hpp"
#include "core/text.hpp"
#include "engine/program_file.hpp"
#include "report/report.hpp"

namespace gridlens {
namespace {

std::string event_line(const ProgramEvent& event) {
    return fmt::format("  {:<20} {}{}{}{}{}\n", fmt::format("{}:{}", event.place.file, event.place.line), event.name,
                       event.kind == ProgramEvent::Kind::launch || event.detail.empty() ? "" : ", ", event.detail,
                       event.repeats > 1 ? fmt::format(", {} times", with_commas(event.repeats)) : "",
                       event.failed ? ", failed" : "");
}

}  // namespace

std::string text_report(const ProgramRecord& record, std::span<const CheckedLaunch> checked) {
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
            text += finding_line(capture.kernel, finding);
        }
        text += fmt::format("Launch {}, {}: {}\n", launch->number, capture.kernel.name, verdict(capture, *analysis));
        for (const auto* remarks : {&capture.remarks, &analysis->remarks}) {
            for (const std::string& remark : *remarks) text += fmt::format("  {}\n", remark);
        }
    }
    for (const std::string& remark : record.remarks) text += remark + '\n';
    // A launch's own verdict knows nothing of the host.
    const auto errors = std::ranges::count(record.findings, Severity::error, &HostFinding::severity);
    return errors == 0 ? text : text + fmt::format("Host code: {}\n", counted(errors, "error"));
}

std::string json_report(const ProgramRecord& record, std::span<const CheckedLaunch> checked) {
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
                 {"remarks", record.remarks},
                 {"timeline", timeline_json(record)}};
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
        if (finding.data.launch > 0)
            json["findings"].back().update(
                {{"launch", finding.data.launch}, {"buffer", finding.data.buffer}, {"byte", finding.data.byte}});
    }
    for (const CheckedLaunch& each : checked) {
        json["captures"].push_back(Json::parse(json_report(*each.launch->capture, *each.analysis)));
        json["captures"].back()["number"] = each.launch->number;
    }
    return json_text(json);
}

void save_recording(const std::filesystem::path& path, ProgramRecord record, std::span<const CheckedLaunch> checked,
                    bool handout) {
    std::vector<SavedCapture> captures;
    for (const auto& [launch, analysis, findings] : checked)
        captures.push_back(handout ? handout_of(*launch->capture, *analysis) : SavedCapture{launch->capture, analysis});
    if (handout) {
        for (ProgramEvent& event : record.events) event.place.text.clear();
        for (HostFinding& finding : record.findings) finding.place.text.clear();
    }
    save_program(path, record, captures);
}

}  // namespace gridlens
