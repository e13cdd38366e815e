#include "analysis/trace/journey.hpp"

#include <set>
#include <unordered_set>

#include "analysis/check.hpp"

namespace gridlens::analysis {
namespace {

Read read_of(Sources sources) { return {(sources & ~read_bit) >> 5, sources % warp_size}; }

/// The last access that can see the value which the spot has now.
std::size_t last_to_see(const BlockTrace& trace, Spot spot, std::uint32_t accesses) {
    const auto later = std::ranges::find_if(
        trace.changes, [&](const Change& each) { return each.spot == spot && each.access >= accesses; });
    return later == trace.changes.end() ? trace.accesses.size() - 1 : later->access;
}

/// The writes to shared memory that a read saw.
template <typename Visit>
void for_each_write_seen(const BlockTrace& trace, Read read, const Visit& visit) {
    if (!trace.accesses[read.access].shared()) return;
    trace.for_each_spot(trace.accesses[read.access], read.lane, [&](Spot spot) {
        if (const Change* change = last_change(trace, spot, read.access)) visit(*change);
    });
}

std::vector<Spot> origins_of(const BlockTrace& trace, const std::vector<Read>& first) {
    std::set<Spot> origins;
    std::unordered_set<Sources> seen{0};
    std::vector<Sources> left;
    const auto go_behind = [&](Read read) {
        for_each_write_seen(trace, read, [&](const Change& change) { left.push_back(change.sources); });
    };
    std::ranges::for_each(first, go_behind);
    while (!left.empty()) {
        const Sources next = left.back();
        left.pop_back();
        if (!seen.insert(next).second) continue;
        if ((next & read_bit) == 0) {
            left.insert(left.end(), {trace.blends[next].first, trace.blends[next].second});
        } else if (const Read read = read_of(next); trace.accesses[read.access].shared()) {
            go_behind(read);
        } else {
            trace.for_each_spot(trace.accesses[read.access], read.lane, [&](Spot spot) { origins.insert(spot); });
        }
    }
    return {origins.begin(), origins.end()};
}

/// `holding` says which of the trace's changes took the value in directly.
std::vector<Spot> ends_of(const BlockTrace& trace, std::vector<char> holding) {
    std::set<Spot> ends;
    std::vector<char> blended{0};
    const auto holds = [&](Sources sources) {
        if ((sources & read_bit) == 0) return blended[sources] != 0;
        bool held = false;
        for_each_write_seen(trace, read_of(sources),
                            [&](const Change& change) { held |= holding[&change - trace.changes.data()] != 0; });
        return held;
    };
    for (std::size_t i = 0; i < holding.size(); ++i) {
        const Change& change = trace.changes[i];
        // Blends are in the order of time, so each needs only the changes before it.
        while ((change.sources & read_bit) == 0 && blended.size() <= change.sources)
            blended.push_back(holds(trace.blends[blended.size()].first) || holds(trace.blends[blended.size()].second));
        if (holding[i] || !holds(change.sources)) continue;
        holding[i] = 1;
        if (!trace.arrays[change.spot.array].shared) ends.insert(change.spot);
    }
    return {ends.begin(), ends.end()};
}

}  // namespace

std::vector<Read> reads_in(const BlockTrace& trace, Sources sources, std::size_t most) {
    std::vector<Read> reads;
    std::unordered_set<Sources> seen{0};
    for (std::vector<Sources> left{sources}; !left.empty() && reads.size() < most;) {
        const Sources next = left.back();
        left.pop_back();
        if (!seen.insert(next).second) continue;
        if ((next & read_bit) != 0) {
            reads.push_back(read_of(next));
        } else {
            left.insert(left.end(), {trace.blends[next].first, trace.blends[next].second});
        }
    }
    return reads;
}

std::uint32_t Journey::reader_count() const {
    std::uint32_t count = 0;
    for (const LaneMask lanes : readers) count += std::popcount(lanes);
    return count;
}

Journey journey_of(const BlockTrace& trace, Spot spot, std::uint32_t accesses) {
    Journey journey{.change = last_change(trace, spot, accesses),
                    .readers = std::vector<LaneMask>(trace.job->launch.warps_per_block())};
    if (trace.accesses.empty()) return journey;
    std::set<Spot> from, to;
    const std::vector<Read> reads = reads_in(trace, journey.change ? journey.change->sources : 0);
    journey.origins = origins_of(trace, reads);
    for (const Read read : reads)
        trace.for_each_spot(trace.accesses[read.access], read.lane, [&](Spot source) { from.insert(source); });

    const TracedArray& array = trace.arrays[spot.array];
    const std::uint32_t offset = array.offset + spot.index * size_of(array.layout.scalar);
    std::vector<LaneMask> reading(trace.accesses.size());
    const std::size_t last = last_to_see(trace, spot, accesses);
    for (std::size_t i = journey.change ? journey.change->access + 1 : 0; i <= last; ++i) {
        const TracedAccess& access = trace.accesses[i];
        if (access.kind == Fault::Access::store || access.shared() != array.shared ||
            (!array.shared && access.allocation != array.allocation))
            continue;
        for (std::uint32_t lane = 0; lane < warp_size; ++lane)
            reading[i] |= LaneMask{offset - access.offsets[lane] < access.size} << lane;
        reading[i] &= access.active;
        journey.readers[trace.steps[access.step].warp] |= reading[i];
    }

    std::vector<char> blended(trace.blends.size());
    const auto holds_it = [&](Sources sources) {
        return (sources & read_bit) == 0 ? blended[sources] != 0
                                         : (reading[read_of(sources).access] >> read_of(sources).lane & 1) != 0;
    };
    for (std::size_t i = 1; i < blended.size(); ++i)
        blended[i] = holds_it(trace.blends[i].first) || holds_it(trace.blends[i].second);
    std::vector<char> holding;
    for (const Change& change : trace.changes) {
        if (holding.emplace_back(holds_it(change.sources))) to.insert(change.spot);
    }
    if (std::ranges::any_of(to, [&](Spot each) { return trace.arrays[each.array].shared; }))
        journey.ends = ends_of(trace, std::move(holding));
    const auto takes_it = [&](const Assignment& each) {
        return each.sources != 0 &&
               std::ranges::any_of(std::span(trace.assigned_sources).subspan(each.sources, warp_size), holds_it);
    };
    for (const TracedLocal& local : trace.locals) {
        bool taken = false;
        for (std::size_t warp = 0; warp < local.by_warp.size() && !taken; ++warp)
            taken = journey.readers[warp] != 0 && std::ranges::any_of(local.by_warp[warp], takes_it);
        if (taken && std::ranges::count(journey.variables, local.name) == 0) journey.variables.push_back(local.name);
    }
    journey.from.assign(from.begin(), from.end());
    journey.to.assign(to.begin(), to.end());
    return journey;
}

}  // namespace gridlens::analysis
