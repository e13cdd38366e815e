#include "capture/finding.hpp"

#include <algorithm>
#include <array>

namespace gridlens {
namespace {

constexpr auto kind_names = std::to_array<std::string_view>(
    {"out-of-bounds",      "misaligned",         "assert",      "timeout",       "race",
     "uninitialized-read", "barrier-divergence", "bad-mask",    "wrong-result",  "uncovered",
     "surplus-blocks",     "skipped-barrier",    "absent-lane", "pitch-padding", "aliased-shared",
     "incomplete",         "redundant-write",    "uncoalesced", "bank-conflict", "divergence",
     "over-default"});

}  // namespace

void give_advice(Finding& finding, std::string_view advice) {
    finding.message = finding.message.substr(0, finding.message.find(". ")).append(". ").append(advice);
}

Severity severity_of(FindingKind kind) {
    if (kind <= FindingKind::wrong_result) return Severity::error;
    return kind <= FindingKind::redundant_write ? Severity::warning : Severity::note;
}

std::string_view name_of(FindingKind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

std::string_view name_of(Severity severity) {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
    const auto found = std::ranges::find(kind_names, name);
    if (found == kind_names.end()) return std::nullopt;
    return static_cast<FindingKind>(found - kind_names.begin());
}

}  // namespace gridlens
