#include "analysis/memory_traffic.hpp"

#include <fmt/format.h>

#include "analysis/code_traits.hpp"

namespace gridlens::analysis {
namespace {

/// Rows that start inside a sector, bytes under a narrow block and broadcasts all waste a sector or two, and no other
/// index would mend that. A stride wastes several, and about as many again as are needed.
bool is_uncoalesced(const AccessCounts& counts) {
    return 10 * counts.cost >= 19 * counts.fewest && counts.cost - counts.fewest >= 3 * counts.accesses;
}

AccessCounts operator+(const AccessCounts& a, const AccessCounts& b) {
    return {a.accesses + b.accesses, a.cost + b.cost, a.fewest + b.fewest};
}

void add(MemoryCounts& memory, bool shared, bool store, const AccessCounts& more) {
    AccessCounts& counts = shared ? (store ? memory.shared_stores : memory.shared_loads)
                                  : (store ? memory.global_stores : memory.global_loads);
    counts = counts + more;
}

}  // namespace

void MemoryTraffic::access(const MemoryAccess& access) {
    if (access.kind == Fault::Access::atomic || access.space == ptx::Space::constant) return;
    const bool shared = access.space == ptx::Space::shared;
    const WarpStep& step = access.step;
    const Stream stream{step.line, shared, access.kind == Fault::Access::store, shared ? 0 : access.allocation};
    Last& last = last_[step.site];
    if (!last.tally || last.stream != stream) {
        last = {stream, &tallies_[stream]};
        last.tally->sites.insert(step.site);
    }
    const std::uint32_t origin = access.offsets[0] & ~((shared ? bank_bytes : sector_bytes) - 1);
    std::uint32_t changes = last.active ^ step.active;
    for (std::uint32_t lane = 0; lane < warp_size; ++lane)
        changes |= last.pattern[lane] ^ (access.offsets[lane] - origin);
    if (changes != 0) {
        last.active = step.active;
        for (std::uint32_t lane = 0; lane < warp_size; ++lane) last.pattern[lane] = access.offsets[lane] - origin;
        last.cost = (shared ? bank_passes : sectors_of)(access.offsets, step.active, access.size);
    }

    const AccessCost cost = last.cost;
    Tally& tally = *last.tally;
    tally.counts = tally.counts + AccessCounts{1, cost.cost, cost.fewest};
    tally.is_gathered |= access.is_gathered;
    if (cost.cost == cost.fewest) return;
    ++tally.wasteful;
    const std::uint32_t waste = cost.cost - cost.fewest;
    if (waste < tally.waste() || (waste == tally.waste() && job().launch.block_of(tally.thread) <= block())) return;
    tally.worst = cost;
    tally.size = access.size;
    tally.thread = first_of(step.warp, step.active);
    tally.place = places_.of(access, std::countr_zero(step.active));
}

Finding MemoryTraffic::describe(FindingKind kind, const Stream& stream, const Tally& tally) const {
    const bool one_field = !stream.shared && tally.size < job().allocations[stream.allocation].layout.offset_of(1);
    const std::string_view advice =
        tally.is_gathered ? "Pad each row of the array by 16 bytes, so that the rows of a tile lie in different banks."
        : stream.shared ? "Pad each row of the array by one element, or let neighbouring lanes use neighbouring words."
        : one_field ? "Each lane takes one part of a wider element: use an aligned type such as uchar4 or float4, or "
                      "keep each part in an array of its own."
                    : "Let threadIdx.x run along a row, so that neighbouring lanes use neighbouring elements, or pass "
                      "the data through shared memory.";
    const std::string what = fmt::format(
        "{} {}, and its warp needs {} {} where {} would do. {}", stream.store ? "writes" : "reads", tally.place.words,
        tally.worst.cost, stream.shared ? "passes over the banks" : "sectors of 32 bytes", tally.worst.fewest, advice);
    return places_.finding(kind, stream.line, tally.thread, tally.place, what);
}

void MemoryTraffic::absorb(const MemoryTraffic& other) {
    for (const auto& [stream, more] : other.tallies_) {
        Tally& tally = tallies_[stream];
        const Tally own = tally;
        if (std::pair(more.waste(), own.thread) > std::pair(own.waste(), more.thread)) tally = more;
        tally.counts = own.counts + more.counts;
        tally.is_gathered = own.is_gathered || more.is_gathered;
        tally.wasteful = own.wasteful + more.wasteful;
        for (const Tally* each : {&own, &more}) tally.sites.insert(each->sites.begin(), each->sites.end());
    }
}

void MemoryTraffic::report(Analysis& analysis) {
    const std::set<std::uint64_t> led_by_data = sites_led_by_data(job().entry());
    MemoryCounts& total = analysis.memory.emplace();
    FindingLog wastes;
    for (const auto& [stream, tally] : tallies_) {
        add(total, stream.shared, stream.store, tally.counts);
        add(analysis.lines[stream.line].memory, stream.shared, stream.store, tally.counts);
        const bool found = stream.shared ? tally.wasteful > 0
                                         : is_uncoalesced(tally.counts) && !tally.is_gathered &&
                                               !job().allocations[stream.allocation].internal;
        const FindingKind kind = stream.shared ? FindingKind::bank_conflict : FindingKind::uncoalesced;
        // Where the data picks the element, as a histogram's bin, no other index or padding would help.
        if (found && !std::ranges::includes(led_by_data, tally.sites))
            wastes.add({kind, stream.line}, {}, [&] { return describe(kind, stream, tally); }, tally.wasteful);
    }
    wastes.append_to(analysis.findings);
}

}  // namespace gridlens::analysis
