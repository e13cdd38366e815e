#include "engine/program_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "capture/archive.hpp"
#include "core/error.hpp"
#include "core/json.hpp"

namespace gridlens {
namespace {

/// By ProgramEvent::Kind.
constexpr std::array<std::string_view, 7> kind_names{"allocate", "to-device",   "to-host", "on-device",
                                                     "launch",   "synchronize", "release"};

/// The first capture lies at the top, where a reader of single captures finds it.
std::string folder_of(std::size_t index) { return index == 0 ? "" : fmt::format("capture-{}/", index + 1); }

Json place_json(const HostLine& place) { return {{"file", place.file}, {"line", place.line}, {"text", place.text}}; }
HostLine read_place(const Json& json) { return {json.at("file"), json.at("line"), json.at("text")}; }

ProgramEvent::Kind read_kind(const Archive& archive, const Json& json) {
    const auto kind = std::ranges::find(kind_names, json.at("kind").get<std::string>());
    if (kind == kind_names.end()) archive.damaged("its program has a call of an unknown kind");
    return static_cast<ProgramEvent::Kind>(kind - kind_names.begin());
}

void read_timeline(const Archive& archive, const Json& json, ProgramRecord& record) {
    json.at("lanes").get_to(record.lanes);
    record.spans_dropped = json.at("left_out");
    for (const Json& each : json.at("spans")) {
        const auto lane = std::ranges::find(record.lanes, each.at("lane").get<std::string>()) - record.lanes.begin();
        StreamSpan span{
            read_kind(archive, each), each.at("name"),   static_cast<std::uint32_t>(lane),      each.at("asked_ns"),
            each.at("start_ns"),      each.at("end_ns"), each.value("launch", std::uint64_t{0})};
        bool possible = span.lane < record.lanes.size() && span.start_ns <= span.end_ns;
        for (const Json& share : each.value("shares", Json::array())) {
            possible &= share.at(0) >= (span.shares.empty() ? span.start_ns : span.shares.back().until_ns);
            span.shares.push_back({share.at(0), share.at(1)});
        }
        if (!possible) archive.damaged("its timeline is impossible");
        record.spans.push_back(std::move(span));
    }
}

ProgramEvent read_event(const Archive& archive, const Json& json) {
    return {.kind = read_kind(archive, json),
            .name = json.at("name"),
            .detail = json.at("detail"),
            .place = read_place(json.at("place")),
            .repeats = json.at("count"),
            .failed = json.at("failed")};
}

HostFinding read_finding(const Json& json) {
    const Json data = json.value("data", Json::object());
    return {.kind = json.at("kind"),
            .severity = json.at("severity") == name_of(Severity::error)     ? Severity::error
                        : json.at("severity") == name_of(Severity::warning) ? Severity::warning
                                                                            : Severity::note,
            .place = read_place(json.at("place")),
            .count = json.at("count"),
            .message = json.at("message"),
            .data = {data.value("launch", std::uint64_t{0}), data.value("buffer", ""),
                     data.value("byte", std::uint64_t{0})}};
}

ProgramRecord read_program(Archive& archive, const Json& json) {
    ProgramRecord record{.launches = json.at("launches"),
                         .remarks = json.at("remarks"),
                         .output = archive.read_text("output.txt"),
                         .stopped_by = json.at("stopped_by")};
    if (!json.at("status").is_null()) record.status = json["status"].get<int>();
    for (const Json& finding : json.at("findings")) record.findings.push_back(read_finding(finding));
    if (json.contains("timeline")) read_timeline(archive, json["timeline"], record);
    std::size_t kept = 0;
    for (const Json& event : json.at("events")) {
        record.events.push_back(read_event(archive, event));
        if (!event.contains("launch")) continue;
        archive.enter(folder_of(kept++));
        const auto [capture, analysis] = read_capture(archive);
        record.events.back().launch = std::make_shared<const RecordedLaunch>(
            RecordedLaunch{.number = event["launch"], .capture = capture, .saved_analysis = analysis});
        record.engine = capture->engine;
        record.device = capture->device;
    }
    if (kept == 0) archive.damaged("its program has no launch");
    return record;
}

}  // namespace

Json timeline_json(const ProgramRecord& record) {
    Json spans = Json::array();
    for (const StreamSpan& span : record.spans) {
        Json& each = spans.emplace_back(Json{{"kind", kind_names.at(static_cast<std::size_t>(span.kind))},
                                             {"name", span.name},
                                             {"lane", record.lanes.at(span.lane)},
                                             {"asked_ns", span.asked_ns},
                                             {"start_ns", span.start_ns},
                                             {"end_ns", span.end_ns}});
        if (span.launch > 0) each["launch"] = span.launch;
        for (const auto [until_ns, thousandths] : span.shares) each["shares"].push_back({until_ns, thousandths});
    }
    return {{"placement", "modelled"}, {"lanes", record.lanes}, {"spans", spans}, {"left_out", record.spans_dropped}};
}

void save_program(const std::filesystem::path& path, const ProgramRecord& record,
                  std::span<const SavedCapture> captures) {
    if (captures.empty()) throw Error(fmt::format("{} was not written: no launch was captured", path.string()));
    Json json = {{"status", record.status ? Json(*record.status) : Json()},
                 {"stopped_by", record.stopped_by},
                 {"launches", record.launches},
                 {"events", Json::array()},
                 {"findings", Json::array()},
                 {"remarks", record.remarks},
                 {"timeline", timeline_json(record)}};
    for (const ProgramEvent& event : record.events) {
        json["events"].push_back({{"kind", kind_names.at(static_cast<std::size_t>(event.kind))},
                                  {"name", event.name},
                                  {"detail", event.detail},
                                  {"place", place_json(event.place)},
                                  {"count", event.repeats},
                                  {"failed", event.failed}});
        if (event.launch) json["events"].back()["launch"] = event.launch->number;
    }
    for (const HostFinding& finding : record.findings) {
        json["findings"].push_back({{"kind", finding.kind},
                                    {"severity", name_of(finding.severity)},
                                    {"place", place_json(finding.place)},
                                    {"count", finding.count},
                                    {"message", finding.message}});
        if (const HostFinding::Data& data = finding.data; data.launch > 0)
            json["findings"].back()["data"] = {{"launch", data.launch}, {"buffer", data.buffer}, {"byte", data.byte}};
    }
    Archive archive(path, Archive::Mode::write);
    archive.add_text("program.json", json_text(json));
    archive.add_text("output.txt", record.output);
    for (std::size_t i = 0; i < captures.size(); ++i) {
        archive.enter(folder_of(i));
        add_capture(archive, *captures[i].capture, *captures[i].analysis);
    }
    archive.commit();
}

std::shared_ptr<const ProgramRecord> load_program(const std::filesystem::path& path) {
    Archive archive(path, Archive::Mode::read);
    if (!archive.has("program.json")) return nullptr;
    try {
        return std::make_shared<const ProgramRecord>(read_program(archive, archive.read_json("program.json")));
    } catch (const Json::exception& error) {
        archive.damaged(fmt::format("its program is not as expected ({})", error.what()));
    }
}

std::shared_ptr<const RecordedLaunch> launch_numbered(const ProgramRecord* record, std::uint64_t number) {
    if (!record) throw Error(fmt::format("there is no launch {}: this is not a recorded program", number));
    std::vector<std::uint64_t> numbers;
    for (const auto& launch : record->kept_launches()) {
        if (launch->number == number) return launch;
        numbers.push_back(launch->number);
    }
    throw Error(fmt::format("the recording has no launch {}; it holds {}", number, fmt::join(numbers, ", ")));
}

}  // namespace gridlens
