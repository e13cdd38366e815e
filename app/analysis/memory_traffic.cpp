#include "analysis/memory_traffic.hpp"

#include <fmt/format.h>

namespace gridlens::analysis {
namespace {

/// Rows that start inside a sector, bytes under a narrow block and broadcasts all waste a sector or two, and no other
/// index would mend that. A stride wastes several, and about as many again as are needed.
bool is_uncoalesced(const AccessCounts& counts) {
    return 10 * counts.cost >= 19 * counts.fewest && counts.cost - counts.fewest >= 3 * counts.accesses;
}

void add(MemoryCounts& memory, bool shared, bool store, const AccessCounts& more) {
    AccessCounts& counts = shared ? (store ? memory.shared_stores : memory.shared_loads)
                                  : (store ? memory.global_stores : memory.global_loads);
    counts = {counts.accesses + more.accesses, counts.cost + more.cost, counts.fewest + more.fewest};
}

}  // namespace

void MemoryTraffic::access(const MemoryAccess& access) {
    if (access.kind == Fault::Access::atomic || access.space == ptx::Space::constant) return;
    const bool shared = access.space == ptx::Space::shared;
    const WarpStep& step = access.step;
    const AccessCost cost = (shared ? bank_passes : sectors_of)(access.offsets, step.active, access.size);
    Tally& tally = tallies_[{step.line, shared, access.kind == Fault::Access::store, shared ? 0 : access.allocation}];
    ++tally.counts.accesses;
    tally.counts.cost += cost.cost;
    tally.counts.fewest += cost.fewest;
    tally.wasteful += cost.cost > cost.fewest;
    if (cost.cost - cost.fewest <= tally.worst.cost - tally.worst.fewest) return;
    tally.worst = cost;
    tally.size = access.size;
    tally.thread = first_of(step.warp, step.active);
    tally.place = places_.of(access, std::countr_zero(step.active));
}

Finding MemoryTraffic::describe(FindingKind kind, const Stream& stream, const Tally& tally) const {
    const bool one_field = !stream.shared && tally.size < job().allocations[stream.allocation].layout.offset_of(1);
    const std::string_view advice =
        stream.shared ? "Pad each row of the array by one element, or let neighbouring lanes use neighbouring words."
        : one_field   ? "Each lane takes one part of a wider element: use an aligned type such as uchar4 or float4, or "
                        "keep each part in an array of its own."
                    : "Let threadIdx.x run along a row, so that neighbouring lanes use neighbouring elements, or pass "
                      "the data through shared memory.";
    const std::string what = fmt::format(
        "{} {}, and its warp needs {} {} where {} would do. {}", stream.store ? "writes" : "reads", tally.place.words,
        tally.worst.cost, stream.shared ? "passes over the banks" : "sectors of 32 bytes", tally.worst.fewest, advice);
    return places_.finding(kind, stream.line, tally.thread, tally.place, what);
}

void MemoryTraffic::report(Analysis& analysis) {
    MemoryCounts& total = analysis.memory.emplace();
    FindingLog log;
    for (const auto& [stream, tally] : tallies_) {
        add(total, stream.shared, stream.store, tally.counts);
        add(analysis.lines[stream.line].memory, stream.shared, stream.store, tally.counts);
        const bool found = stream.shared
                               ? tally.wasteful > 0
                               : is_uncoalesced(tally.counts) && !job().allocations[stream.allocation].internal;
        const FindingKind kind = stream.shared ? FindingKind::bank_conflict : FindingKind::uncoalesced;
        if (found) log.add(kind, stream.line, [&] { return describe(kind, stream, tally); }, tally.wasteful);
    }
    log.append_to(analysis);
}

}  // namespace gridlens::analysis
