#include "capture/json.hpp"

#include <array>

#include "core/error.hpp"

namespace gridlens {
namespace {

constexpr std::array<std::pair<const char*, AccessCounts MemoryCounts::*>, 4> access_kinds{{
    {"global_loads", &MemoryCounts::global_loads},
    {"global_stores", &MemoryCounts::global_stores},
    {"shared_loads", &MemoryCounts::shared_loads},
    {"shared_stores", &MemoryCounts::shared_stores},
}};

template <typename T>
T known(std::optional<T> value, const Json& name) {
    if (!value) throw Error(name.dump() + " is not a name that this gridlens knows");
    return *value;
}

int line_from(const Json& json) {
    const int number = json.at("line");
    return json.contains("file") ? header_line(header_number(json["file"].get<std::string>()), number) : number;
}

}  // namespace

void to_json(Json& json, const Finding& finding) {
    json = {{"kind", name_of(finding.kind)},
            {"severity", name_of(severity_of(finding.kind))},
            {"line", number_in_file(finding.line)},
            {"count", finding.count},
            {"block", finding.block},
            {"thread", finding.thread}};
    if (!finding.header.empty()) json["file"] = finding.header;
    if (finding.partial) json["partial"] = true;
    if (!finding.buffer.empty()) json["buffer"] = finding.buffer;
    if (finding.element) json["element"] = *finding.element;
    json["message"] = finding.message;
    for (const Finding::Access& each : finding.accesses) {
        json["accesses"].push_back({{"line", number_in_file(each.line)},
                                    {"block", each.block},
                                    {"thread", each.thread},
                                    {"writes", each.writes}});
        if (!each.header.empty()) json["accesses"].back()["file"] = each.header;
    }
}

void from_json(const Json& json, Finding& finding) {
    finding = {.kind = known(finding_kind_named(json.at("kind").get<std::string>()), json["kind"]),
               .line = line_from(json),
               .count = json.at("count"),
               .block = json.at("block"),
               .thread = json.at("thread"),
               .buffer = json.value("buffer", ""),
               .message = json.at("message"),
               .header = json.value("file", ""),
               .partial = json.value("partial", false)};
    if (json.contains("element")) finding.element = json["element"].get<std::int64_t>();
    for (const Json& each : json.value("accesses", Json::array()))
        finding.accesses.push_back(
            {line_from(each), each.at("block"), each.at("thread"), each.at("writes"), each.value("file", "")});
}

void to_json(Json& json, const Argument& argument) {
    json = {{"name", argument.name},
            {"type", argument.type},
            {"value", argument.value},
            {"buffer", argument.is_buffer},
            {"variable", argument.is_variable},
            {"guessed", argument.guessed}};
}

void from_json(const Json& json, Argument& argument) {
    argument = {json.at("name"),   json.at("type"),     json.at("value"),
                json.at("buffer"), json.at("variable"), json.at("guessed")};
}

void to_json(Json& json, const Layout& layout) {
    json = {{"type", name_of(layout.scalar)},
            {"size", layout.extent},
            {"channels", layout.channels},
            {"planar", layout.planar}};
}

void from_json(const Json& json, Layout& layout) {
    layout = {known(scalar_named(json.at("type").get<std::string>()), json["type"]), json.at("size"),
              json.at("channels"), json.at("planar")};
}

void to_json(Json& json, const MemoryCounts& counts) {
    for (const auto& [name, member] : access_kinds) {
        const AccessCounts& each = counts.*member;
        json[name] = {{"accesses", each.accesses}, {"cost", each.cost}, {"fewest", each.fewest}};
    }
}

void from_json(const Json& json, MemoryCounts& counts) {
    for (const auto& [name, member] : access_kinds) {
        const Json& each = json.at(name);
        counts.*member = {each.at("accesses"), each.at("cost"), each.at("fewest")};
    }
}

void to_json(Json& json, const LineCounts& counts) {
    json = counts.memory;
    json["warp_steps"] = counts.warp_steps;
    json["active_lanes"] = counts.active_lanes;
    if (!counts.header.empty()) json["file"] = counts.header;
}

void from_json(const Json& json, LineCounts& counts) {
    counts = {json.at("warp_steps"), json.at("active_lanes"), json.get<MemoryCounts>(), json.value("file", "")};
}

void to_json(Json& json, const Occupancy& occupancy) {
    json = {{"blocks_per_sm", occupancy.blocks_per_sm}, {"limited_by", Json::array()}};
    for (const Limiter limiter : occupancy.limited_by()) json["limited_by"].push_back(name_of(limiter));
}

}  // namespace gridlens
