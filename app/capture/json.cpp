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

constexpr auto cost_counts = std::to_array<std::pair<const char*, std::uint64_t Cost::*>>({
    {"flops", &Cost::flops},
    {"double_flops", &Cost::double_flops},
    {"warp_instructions", &Cost::warp_instructions},
    {"asked_bytes", &Cost::asked_bytes},
    {"l1_bytes", &Cost::l1_bytes},
    {"l2_bytes", &Cost::l2_bytes},
    {"dram_bytes", &Cost::dram_bytes},
    {"shared_bytes", &Cost::shared_bytes},
    {"shared_passes", &Cost::shared_passes},
    {"shared_conflicts", &Cost::shared_conflicts},
    {"atomics", &Cost::atomics},
    {"shared_atomics", &Cost::shared_atomics},
    {"modelled_ns", &Cost::modelled_ns},
});

template <typename T>
T known(std::optional<T> value, const Json& name) {
    if (!value) throw Error(name.dump() + " is not a name that this gridlens knows");
    return *value;
}

std::uint64_t whole_number(const Json& json) {
    if (!json.is_number_integer()) throw Error(json.dump() + " is not a whole number");
    return json;
}

double within(const Json& json, double most) {
    if (!json.is_number() || json < 0 || json > most) throw Error(json.dump() + " is out of range");
    return json;
}

int line_from(const Json& json) {
    const int number = static_cast<int>(whole_number(json.at("line")));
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

void to_json(Json& json, const Texture& texture) {
    json = {{"handle", texture.handle},
            {"address", texture.address},
            {"memory", texture.memory},
            {"layout", texture.layout},
            {"pitch", texture.pitch},
            {"rank", texture.rank},
            {"flags", texture.flags},
            {"edges", texture.sampling.edges},
            {"linear", texture.sampling.linear},
            {"normalized", texture.sampling.normalized},
            {"as_fractions", texture.as_fractions},
            {"border", texture.border},
            {"surface", texture.is_surface}};
}

void from_json(const Json& json, Texture& texture) {
    texture = {json.at("handle"),       json.at("address"),
               json.at("memory"),       json.at("layout"),
               json.at("pitch"),        json.at("rank"),
               json.at("flags"),        {json.at("edges"), json.at("linear"), json.at("normalized")},
               json.at("as_fractions"), json.at("border"),
               json.at("surface")};
    const Layout& layout = texture.layout;
    if (layout.elements() == 0 || layout.elements() > INT32_MAX || layout.channels == 3 || layout.channels - 1 > 3 ||
        size_of(layout.scalar) > 4)
        throw Error("a texture has an impossible format");
}

void to_json(Json& json, const ChildGrid& child) {
    json = {{"kernel", child.kernel}, {"launch", child.launch},           {"depth", child.depth},
            {"block", child.block},   {"thread", child.thread},           {"ancestor", child.ancestor.value},
            {"tail", child.is_tail},  {"duration_ns", child.duration_ns}, {"written", child.written}};
    if (!child.refusal.empty()) json["refusal"] = child.refusal;
}

void from_json(const Json& json, ChildGrid& child) {
    child = {json.at("kernel"),  json.at("launch"),        json.at("depth"), json.at("block"),
             json.at("thread"),  {json.at("ancestor")},    json.at("tail"),  json.at("duration_ns"),
             json.at("written"), json.value("refusal", "")};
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

void to_json(Json& json, const Cost& cost) {
    for (const auto& [name, member] : cost_counts) json[name] = cost.*member;
    if (cost.tensor_flops > 0) json["tensor_flops"] = cost.tensor_flops;
    json["active_lanes"] = cost.active_lanes;
    json["bound"] = name_of(cost.bound);
    for (std::size_t i = 0; i < bound_names.size(); ++i) json["modelled_alone_ns"][bound_names[i]] = cost.alone_ns[i];
    json["lines"] = Json::array();
    for (const CostlyLine& each : cost.lines) {
        json["lines"].push_back({{"line", number_in_file(each.line)}, {"share", each.share}});
        if (!each.header.empty()) json["lines"].back()["file"] = each.header;
    }
}

void from_json(const Json& json, Cost& cost) {
    for (const auto& [name, member] : cost_counts) cost.*member = whole_number(json.at(name));
    cost.tensor_flops = whole_number(json.value("tensor_flops", Json(0)));
    cost.active_lanes = within(json.at("active_lanes"), warp_size + 1);
    std::optional<Bound> bound;
    for (std::size_t i = 0; i < bound_names.size(); ++i) {
        cost.alone_ns[i] = within(json.at("modelled_alone_ns").at(bound_names[i]), 1e18);
        if (json.at("bound").get<std::string>() == bound_names[i]) bound = static_cast<Bound>(i);
    }
    cost.bound = known(bound, json["bound"]);
    for (const Json& each : json.at("lines"))
        cost.lines.push_back({line_from(each), within(each.at("share"), 1), each.value("file", "")});
}

void to_json(Json& json, const Occupancy& occupancy) {
    json = {{"blocks_per_sm", occupancy.blocks_per_sm}, {"limited_by", Json::array()}};
    for (const Limiter limiter : occupancy.limited_by()) json["limited_by"].push_back(name_of(limiter));
}

}  // namespace gridlens
