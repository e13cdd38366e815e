#include "capture/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"

namespace gridlens {

std::vector<Finding> all_findings(const Capture& capture, const Analysis& analysis) {
    std::vector<Finding> findings = capture.faults;
    findings.insert(findings.end(), analysis.findings.begin(), analysis.findings.end());
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::tuple(-static_cast<int>(severity_of(finding.kind)), header_of(finding.line),
                          number_in_file(finding.line));
    });
    return findings;
}

void mention_guesses(Finding& finding, const KernelCall& kernel) {
    if (severity_of(finding.kind) == Severity::note || finding.kind == FindingKind::incomplete) return;
    std::vector<std::string> guesses;
    for (const Argument& argument : kernel.arguments) {
        // The size of one buffer has no bearing on a finding in another.
        const bool unrelated = argument.is_buffer && !finding.buffer.empty() && finding.buffer != argument.name;
        if (argument.guessed && !unrelated) guesses.push_back(fmt::format("{}={}", argument.name, argument.value));
    }
    if (!guesses.empty()) finding.message += fmt::format(" This may be due to a guess: {}.", fmt::join(guesses, ", "));
}

std::string verdict(const Capture& capture, const Analysis& analysis) {
    const auto findings = all_findings(capture, analysis);
    const auto count = [&](Severity severity) {
        return std::ranges::count(findings, severity, [](const Finding& finding) { return severity_of(finding.kind); });
    };
    const auto errors = count(Severity::error), warnings = count(Severity::warning);
    const bool whole = analysis.memory && !analysis.blocks_checked;

    std::vector<std::string> parts;
    parts.push_back(errors > 0 ? counted(errors, "error")
                    : whole    ? "no memory or synchronisation errors"
                               : "no bad accesses");
    if (warnings > 0) parts.push_back(counted(warnings, "warning"));
    if (!analysis.memory) parts.emplace_back("races and unset reads not checked");
    if (analysis.blocks_checked) {
        parts.push_back(fmt::format("races and unset reads checked in only {} of {}",
                                    with_commas(*analysis.blocks_checked), counted(capture.launch.blocks(), "block")));
    }
    if (analysis.comparisons.empty()) parts.emplace_back("results not compared");
    for (const auto& [name, comparison] : analysis.comparisons) {
        parts.push_back(fmt::format("{} {} {}", name, comparison.differing == 0 ? "matches" : "differs from",
                                    comparison.reference));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace gridlens
