#include "query/speed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/source_line.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

double alone_ns(const Cost& cost, Bound bound) { return cost.alone_ns[static_cast<std::size_t>(bound)]; }

double quotient(std::uint64_t above, std::uint64_t below) {
    return static_cast<double>(above) / static_cast<double>(std::max<std::uint64_t>(below, 1));
}

/// Past this, bytes that are moved and not used are worth a word.
constexpr double wasteful = 1.5;

std::string memory_words(const Cost& cost) {
    const double waste = quotient(cost.dram_bytes, cost.asked_bytes);
    return fmt::format("{} must pass to or from memory{}", bytes_text(cost.dram_bytes),
                       waste < wasteful ? ", and only moving fewer bytes would be much faster"
                                        : fmt::format(", {}× what the threads ask for", ratio_text(waste)));
}

std::string cache_words(const Cost& cost) {
    const double waste = quotient(cost.l1_bytes, cost.asked_bytes);
    if (waste >= wasteful) {
        return fmt::format("a warp's lanes lie far apart, so {} of sectors are moved for {} asked for",
                           bytes_text(cost.l1_bytes), bytes_text(cost.asked_bytes));
    }
    const double reuse = quotient(cost.asked_bytes, cost.dram_bytes);
    if (reuse < wasteful) return fmt::format("{} pass through them", bytes_text(cost.l2_bytes));
    return fmt::format("threads ask for each byte {} times, and every one of those passes through L1",
                       ratio_text(reuse));
}

std::string shared_words(const Cost& cost) {
    const double conflicts = quotient(cost.shared_conflicts, cost.shared_passes);
    return fmt::format(
        "its loads, stores and shuffles take one pass a cycle on each SM{}",
        conflicts < 0.1 ? "" : fmt::format(", and {:.0f}% of the passes are bank conflicts", 100 * conflicts));
}

std::string compute_words(const Cost& cost) {
    return fmt::format("the SMs must issue {} warp instructions{}", amount_text(cost.warp_instructions),
                       cost.active_lanes > 26
                           ? ""
                           : fmt::format(", with only {:.0f} of 32 lanes active on average", cost.active_lanes));
}

std::string latency_words(const Capture& capture) {
    const std::uint32_t blocks =
        std::min(capture.occupancy.blocks_per_sm, ceil_div(capture.launch.blocks(), capture.device.sms));
    const std::uint32_t warps = blocks * capture.launch.warps_per_block();
    if (warps == capture.device.warps_per_sm)
        return "each warp waits for one result after another, longer than even a full SM can hide";
    return fmt::format("warps mostly wait for results, and with {} of {} warps on {} there is little else to run",
                       warps, capture.device.warps_per_sm,
                       capture.launch.blocks() < capture.device.sms
                           ? fmt::format("{} of {} SMs", capture.launch.blocks(), capture.device.sms)
                           : "an SM");
}

}  // namespace

const Cost* cost_of(const Capture& capture, const Analysis* analysis) {
    if (capture.cost) return &*capture.cost;
    return analysis && analysis->cost ? &*analysis->cost : nullptr;
}

std::string times_words(const Capture& capture, const Analysis& analysis) {
    std::string own = analysis.plain_ns
                          ? duration_text(*analysis.plain_ns) + " measured without probes"
                          : fmt::format("{} {}", duration_text(capture.counts.duration_ns), duration_kind(capture));
    if (capture.engine == EngineKind::emulator || !analysis.cost) return own;
    return fmt::format("{}; {} modelled", own, duration_text(analysis.cost->modelled_ns));
}

std::string_view title_of(Bound bound) {
    constexpr std::array<std::string_view, bound_names.size()> titles{
        "DRAM", "L1 and L2", "shared memory", "atomics", "instructions", "latency", "the launch"};
    return titles[static_cast<std::size_t>(bound)];
}

std::string bound_words(const Cost& cost, const Capture& capture) {
    const auto because = [&] {
        switch (cost.bound) {
            case Bound::memory: return memory_words(cost);
            case Bound::cache: return cache_words(cost);
            case Bound::shared: return shared_words(cost);
            case Bound::atomics:
                return fmt::format("there are {}, and those on the same few words must take turns",
                                   amount_text(cost.atomics));
            case Bound::compute: return compute_words(cost);
            case Bound::latency: return latency_words(capture);
            default:
                return fmt::format("starting it and its {} takes longer than the work does",
                                   counted(capture.launch.blocks(), "block"));
        }
    };
    return fmt::format("Bound by {}: {}.", title_of(cost.bound), because());
}

std::string costly_lines_words(const Cost& cost) {
    std::vector<std::string> parts;
    for (const CostlyLine& each : cost.lines | std::views::take(3))
        parts.push_back(fmt::format("{} ({:.0f}%)", line_words(each.line, each.header), 100 * each.share));
    return fmt::to_string(fmt::join(parts, ", "));
}

Roofline::Roofline(const Cost& cost, const Device& device)
    : bandwidth(device.rates.dram_gb_per_s),
      intensity(quotient(cost.flops, cost.dram_bytes)),
      asked_intensity(quotient(cost.flops, cost.asked_bytes)),
      is_double(2 * cost.double_flops > cost.flops),
      is_tensor(2 * cost.tensor_flops > cost.flops) {
    peak = 2.0 * device.sms *
           (is_double   ? device.rates.fp64_lanes
            : is_tensor ? tensor_lanes(device)
                        : device.fp32_lanes) *
           device.clock_mhz / 1000;
}

std::string change_words(const Cost& before, const Cost& after) {
    struct Change {
        const char* what;
        std::uint64_t Cost::* count;
        Bound bound;
    };
    std::vector<Change> changes{{"bytes from DRAM", &Cost::dram_bytes, Bound::memory},
                                {"bytes through L1", &Cost::l1_bytes, Bound::cache},
                                {"shared passes", &Cost::shared_passes, Bound::shared},
                                {"instructions", &Cost::warp_instructions, Bound::compute}};
    const auto weight = [&](Bound bound) { return std::abs(alone_ns(after, bound) - alone_ns(before, bound)); };
    std::ranges::stable_sort(changes, std::greater(), [&](const Change& change) { return weight(change.bound); });

    constexpr double noticeable = 1.2;
    std::vector<std::string> parts;
    const auto queueing = [&](Bound bound, const char* what) {
        const double was = alone_ns(before, bound), is = alone_ns(after, bound);
        if (before.bound == bound && was > noticeable * is)
            parts.push_back(is == 0 ? fmt::format("no {}", what)
                                    : fmt::format("{}× less {}", ratio_text(was / is), what));
        if (after.bound == bound && is > noticeable * was)
            parts.push_back(was == 0 ? what : fmt::format("{}× more {}", ratio_text(is / was), what));
    };
    queueing(Bound::atomics, "queueing for atomics");
    queueing(Bound::latency, "waiting");
    queueing(Bound::launch, "starting of blocks");
    if (before.shared_conflicts > before.shared_passes / 10 && after.shared_conflicts == 0 && after.shared_passes > 0)
        parts.emplace_back("no bank conflicts");
    for (const Change& change : changes) {
        const std::uint64_t was = before.*change.count, is = after.*change.count;
        const double ratio = quotient(std::max(was, is), std::min(was, is));
        if (was == is || ratio < noticeable) continue;
        if (was == 0 || is == 0) {
            parts.push_back(change.bound == Bound::shared && was == 0
                                ? "now uses shared memory"
                                : fmt::format("{} {}", is == 0 ? "no" : "now has", change.what));
        } else {
            parts.push_back(fmt::format("{}× {} {}", ratio_text(ratio), is < was ? "fewer" : "more", change.what));
        }
    }
    return parts.empty() ? "much the same work" : fmt::to_string(fmt::join(parts | std::views::take(3), ", "));
}

}  // namespace gridlens
