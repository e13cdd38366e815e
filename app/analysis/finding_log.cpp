#include "analysis/finding_log.hpp"

namespace gridlens::analysis {

void FindingLog::Entry::merge(const Entry& other) {
    const std::uint64_t sum = count + other.count;
    if (count == 0 || other.rank < rank) *this = other;
    count = sum;
}

void FindingLog::absorb(const FindingLog& other) {
    for (const auto& [key, entry] : other.entries_) entries_[key].merge(entry);
}

void FindingLog::append_to(std::vector<Finding>& findings) const {
    std::map<std::pair<int, FindingKind>, Entry> by_line;
    for (const auto& [key, entry] : entries_) by_line[{entry.finding.line, key.kind}].merge(entry);
    for (const auto& [key, entry] : by_line) findings.emplace_back(entry.finding).count = entry.count;
}

}  // namespace gridlens::analysis
