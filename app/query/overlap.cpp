#include "query/overlap.hpp"

#include <algorithm>
#include <map>

namespace gridlens {

Overlap overlap_of(const ProgramRecord& record) {
    Overlap overlap;
    std::map<std::uint64_t, std::pair<int, int>> changes;  // Of all work, and of kernels.
    for (const StreamSpan& span : record.spans) {
        overlap.end_ns = std::max(overlap.end_ns, span.end_ns);
        if (span.lane == 0) continue;
        overlap.work_ns += span.end_ns - span.start_ns;
        for (const auto& [time, step] : {std::pair(span.start_ns, 1), std::pair(span.end_ns, -1)}) {
            changes[time].first += step;
            changes[time].second += span.kind == ProgramEvent::Kind::launch ? step : 0;
        }
    }
    std::uint32_t running = 0, kernels = 0;
    for (const auto& [time, change] : changes) {
        overlap.most_at_once = std::max(overlap.most_at_once, running += change.first);
        overlap.most_kernels_at_once = std::max(overlap.most_kernels_at_once, kernels += change.second);
    }
    return overlap;
}

}  // namespace gridlens
