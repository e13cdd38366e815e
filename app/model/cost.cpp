#include "model/cost.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace gridlens::model {
namespace {

LineWork total_of(const LaunchWork& work) {
    LineWork total;
    for (const auto& [number, line] : work.lines) {
        total.pipes.add(line.pipes);
        total.traffic.add(line.traffic);
        total.dram_bytes += line.dram_bytes;
        total.shared_atomic_passes += line.shared_atomic_passes;
    }
    return total;
}

/// Among how many SMs some work is spread. Blocks that have little of it count for little.
double sharers(const Timing& timing, std::span<const BlockTimes> blocks, float BlockTimes::* work) {
    double sum = 0, squares = 0;
    for (const BlockTimes& block : blocks) {
        const double own = block.*work;
        sum += own;
        squares += own * own;
    }
    return squares > 0 ? std::min(sum * sum / squares, timing.sms_at_work()) : 1;
}

double waves_of(const Timing& timing, std::size_t blocks) {
    return std::ceil(static_cast<double>(blocks) / (timing.device().sms * timing.resident_blocks()));
}

/// One thing that can bound a launch, and a line's part in it.
struct Limit {
    Bound bound;
    double ns;
    std::function<double(const LineWork&)> part;
};

std::vector<Limit> limits_of(const Timing& timing, const LaunchWork& work, std::span<const BlockTimes> blocks) {
    const Rates& rates = timing.device().rates;
    const LineWork total = total_of(work);
    const Surroundings surroundings = surroundings_of(timing, work, blocks);
    const double sms = sharers(timing, blocks, &BlockTimes::sm), waves = waves_of(timing, blocks.size());
    const auto on_sms = [&](Bound bound, const std::function<double(const LineWork&)>& cycles) {
        return Limit{bound, timing.ns_of(cycles(total)) / sms, cycles};
    };
    double waiting = 0, longest = 0;
    for (const BlockTimes& block : blocks) {
        const double own = timing.demand_of(block, surroundings).waiting_ns - rates.block_setup_ns;
        waiting += own;
        longest = std::max(longest, own);
    }
    const auto count = static_cast<double>(blocks.size());
    const double miss_ns = std::lerp(rates.l2_latency_ns, rates.dram_latency_ns, surroundings.dram_share);
    return {
        {Bound::memory, total.dram_bytes / rates.dram_gb_per_s, &LineWork::dram_bytes},
        {Bound::cache, timing.l2_ns(total.traffic), [&](const LineWork& line) { return timing.l2_ns(line.traffic); }},
        on_sms(Bound::cache, [](const LineWork& line) { return static_cast<double>(line.traffic.l1_passes); }),
        on_sms(Bound::shared,
               [](const LineWork& line) {
                   return static_cast<double>(line.traffic.shared_passes) - line.shared_atomic_passes +
                          line.pipes.exchanges;
               }),
        on_sms(Bound::atomics, &LineWork::shared_atomic_passes),
        {Bound::atomics, timing.atomic_ns(work.busiest_atomic_turns),
         [](const LineWork& line) { return static_cast<double>(line.traffic.atomic_turns); }},
        on_sms(Bound::compute, [&](const LineWork& line) { return timing.compute_cycles(line.pipes); }),
        {Bound::latency, std::max(longest, waiting / count * waves),
         [&timing, miss_ns](const LineWork& line) { return timing.ns_of(line.cycles) + line.misses * miss_ns; }},
        {Bound::launch, rates.launch_ns + std::max(count * rates.block_start_ns, waves * rates.block_setup_ns),
         [](const LineWork&) { return 0.0; }}};
}

std::vector<CostlyLine> costly_lines(const LaunchWork& work, const Limit& limit) {
    constexpr double least_share = 0.02;
    std::vector<CostlyLine> lines;
    double sum = 0;
    for (const auto& [number, line] : work.lines) sum += lines.emplace_back(number, limit.part(line)).share;
    for (CostlyLine& line : lines) line.share = sum > 0 ? line.share / sum : 0;
    std::erase_if(lines, [](const CostlyLine& line) { return line.line == 0 || line.share < least_share; });
    std::ranges::stable_sort(lines, std::greater(), &CostlyLine::share);
    return lines;
}

}  // namespace

Surroundings surroundings_of(const Timing& timing, const LaunchWork& work, std::span<const BlockTimes> blocks) {
    const LineWork total = total_of(work);
    const Traffic& traffic = total.traffic;
    const double l2_ns = timing.l2_ns(traffic);
    const double dram_ns = total.dram_bytes / timing.device().rates.dram_gb_per_s;
    const double busiest = static_cast<double>(work.busiest_atomic_turns) /
                           static_cast<double>(std::max<std::uint64_t>(traffic.atomic_turns, 1));
    // The first wave finds the caches cold, and all its blocks wait while one of them fetches.
    const double cold =
        std::max(work.dram_read_bytes / std::max(work.l2_read_bytes, 1.0), 1 / waves_of(timing, blocks.size()));
    return {sharers(timing, blocks, &BlockTimes::l2) * (dram_ns > l2_ns ? dram_ns / l2_ns : 1),
            sharers(timing, blocks, &BlockTimes::atomics) * busiest, std::min(cold, 1.0)};
}

Cost explain(const Timing& timing, const LaunchWork& work, std::span<const BlockTimes> blocks,
             std::uint64_t modelled_ns) {
    Cost cost = work.counts;
    cost.modelled_ns = modelled_ns;
    const std::vector<Limit> limits = limits_of(timing, work, blocks);
    for (const Limit& limit : limits) {
        double& alone = cost.alone_ns[static_cast<std::size_t>(limit.bound)];
        alone = std::max(alone, std::round(limit.ns));
    }
    const Limit& tightest = *std::ranges::max_element(limits, {}, &Limit::ns);
    cost.bound = tightest.bound;
    cost.lines = costly_lines(work, tightest);
    return cost;
}

}  // namespace gridlens::model
