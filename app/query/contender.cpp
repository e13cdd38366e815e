#include "query/contender.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "capture/verdict.hpp"
#include "query/speed.hpp"

namespace gridlens {

Contender contender_of(std::string name, const Capture& capture, const Analysis& analysis) {
    Contender contender{.name = std::move(name),
                        .launch = capture.launch,
                        .device = capture.device.name,
                        .plain_ns = analysis.plain_ns};
    if (const Cost* cost = cost_of(capture, &analysis)) contender.cost = *cost;
    const std::vector<Finding> findings = all_findings(capture, analysis);
    if (!findings.empty() && severity_of(findings.front().kind) == Severity::error)
        contender.error = name_of(findings.front().kind);
    return contender;
}

TimeKind time_kind_of(std::span<const Contender> all) {
    const auto is_measured = [](const Contender& each) { return each.plain_ns.has_value(); };
    const auto is_only_modelled = [](const Contender& each) {
        return each.cost && !each.plain_ns && each.error.empty();
    };
    return std::ranges::any_of(all, is_measured) && std::ranges::none_of(all, is_only_modelled) ? TimeKind::measured
                                                                                                : TimeKind::modelled;
}

std::optional<double> time_of(const Contender& contender, TimeKind kind) {
    if (kind == TimeKind::measured) return contender.plain_ns;
    return contender.cost ? std::optional<double>(contender.cost->modelled_ns) : std::nullopt;
}

std::optional<double> speed_up(const Contender& from, const Contender& to, TimeKind kind) {
    const std::optional<double> before = time_of(from, kind), after = time_of(to, kind);
    return before && after ? std::optional(*before / std::max(*after, 1.0)) : std::nullopt;
}

std::string step_words(std::span<const Contender> all, std::size_t index) {
    if (index == 0) return {};
    const Contender &before = all[index - 1], &after = all[index];
    const TimeKind kind = time_kind_of(all);
    const std::optional<double> ratio = speed_up(before, after, kind);
    if (!ratio) return {};
    constexpr double noticeable = 1.05;
    const std::string pace = *ratio >= noticeable       ? ratio_text(*ratio) + "× as fast"
                             : 1 / *ratio >= noticeable ? ratio_text(1 / *ratio) + "× as slow"
                                                        : "As fast";
    return fmt::format("{}, {}{}", pace, name_of(kind),
                       before.cost && after.cost ? "; " + change_words(*before.cost, *after.cost) : "");
}

std::string result_word(std::span<const Contender> all, std::size_t index) {
    const Contender& own = all[index];
    if (!own.problem.empty()) return "did not run";
    if (!own.error.empty()) return own.error;
    if (std::ranges::all_of(all.first(index), [](const Contender& each) { return !each.problem.empty(); }))
        return "reference";
    return own.difference.empty() ? "same result" : "other result";
}

}  // namespace gridlens
