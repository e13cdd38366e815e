#include "report/comparison_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/json.hpp"
#include "core/text.hpp"
#include "query/speed.hpp"

namespace gridlens {
namespace {

using Cells = std::vector<std::string>;

std::string aligned(const std::vector<Cells>& rows) {
    const auto width_of = [](const std::string& cell) {
        return static_cast<std::size_t>(std::ranges::count_if(cell, [](char byte) { return (byte & 0xc0) != 0x80; }));
    };
    std::vector<std::size_t> widths(rows.front().size());
    for (const Cells& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
    }
    std::string text;
    for (const Cells& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i)
            line += row[i] + std::string(widths[i] - width_of(row[i]) + 2, ' ');
        text += fmt::format("{}\n", trim(line));
    }
    return text;
}

std::string time_cell(std::optional<double> ns) { return ns ? duration_text(*ns) : "-"; }

}  // namespace

std::string comparison_text(std::span<const Contender> all) {
    constexpr double longest_bar = 20;
    const TimeKind kind = time_kind_of(all);
    const bool any_measured = std::ranges::any_of(all, [](const Contender& each) { return each.plain_ns.has_value(); });
    double slowest = 1;
    for (const Contender& each : all) slowest = std::max(slowest, time_of(each, kind).value_or(0));
    std::vector<Cells> rows{{"Kernel", "Grid", "Block", "Measured", "Modelled", fmt::format("Speed, {}", name_of(kind)),
                             "Bound by", "Result", ""}};
    std::string steps;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Contender& own = all[i];
        const std::optional<double> faster = speed_up(all.front(), own, kind);
        rows.push_back(
            {own.name, to_string(own.launch.grid), to_string(own.launch.block),
             time_cell(time_of(own, TimeKind::measured)), time_cell(time_of(own, TimeKind::modelled)),
             faster ? ratio_text(*faster) + "×" : "-", std::string(own.cost ? title_of(own.cost->bound) : "-"),
             result_word(all, i),
             std::string(static_cast<std::size_t>(std::ceil(longest_bar * time_of(own, kind).value_or(0) / slowest)),
                         '#')});
        if (const std::string step = step_words(all, i); !step.empty())
            steps += fmt::format("{}: {}.\n", own.name, step);
        if (!own.difference.empty())
            steps += fmt::format("{} has another result than {}: {}.\n", own.name, all.front().name, own.difference);
    }
    for (Cells& row : rows) {
        if (!any_measured) row.erase(row.begin() + 3);
    }
    return aligned(rows) + (steps.empty() ? "" : "\n") + steps;
}

std::string comparison_json(std::span<const Contender> all, std::span<const std::string> reports) {
    const TimeKind kind = time_kind_of(all);
    Json rows = Json::array();
    for (std::size_t i = 0; i < all.size(); ++i) {
        Json row = {{"name", all[i].name}, {"same_result", all[i].difference.empty()}};
        if (!all[i].difference.empty()) row["difference"] = all[i].difference;
        if (const std::optional<double> faster = speed_up(all.front(), all[i], kind)) row["speed_up"] = *faster;
        if (i > 0 && all[i - 1].cost && all[i].cost) row["change"] = change_words(*all[i - 1].cost, *all[i].cost);
        row.update(Json::parse(reports[i]));
        rows.push_back(std::move(row));
    }
    return json_text({{"format", 1}, {"speed_ups", name_of(kind)}, {"rows", std::move(rows)}});
}

}  // namespace gridlens
