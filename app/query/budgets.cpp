#include "query/budgets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

using Count = std::uint64_t;

Count conflicts_in(const MemoryCounts& memory) { return memory.shared_loads.excess() + memory.shared_stores.excess(); }

Count waiting_lanes(const LineCounts& line) { return line.warp_steps * warp_size - line.active_lanes; }

Count waiting_share(const Capture& /*capture*/, const Analysis& analysis) {
    Count waiting = 0, all = 1;
    for (const auto& [line, counts] : analysis.lines) {
        waiting += waiting_lanes(counts);
        all += counts.warp_steps * warp_size;
    }
    return (100 * waiting + all / 2) / all;
}

constexpr auto budget_table = std::to_array<BudgetFigure>({
    {"load-sectors", "load sectors", "", [](const Capture&, const Analysis& a) { return a.memory->global_loads.cost; },
     [](const LineCounts& line) { return line.memory.global_loads.cost; }},
    {"store-sectors", "store sectors", "",
     [](const Capture&, const Analysis& a) { return a.memory->global_stores.cost; },
     [](const LineCounts& line) { return line.memory.global_stores.cost; }},
    {"bank-conflicts", "bank conflicts", "", [](const Capture&, const Analysis& a) { return conflicts_in(*a.memory); },
     [](const LineCounts& line) { return conflicts_in(line.memory); }},
    {"divergence", "idle lanes", "%", waiting_share, waiting_lanes},
    {"atomics", "global atomics", "",
     [](const Capture& c, const Analysis&) { return c.cost->atomics - c.cost->shared_atomics; }},
    {"instructions", "warp instructions", "",
     [](const Capture& c, const Analysis&) { return c.cost->warp_instructions; }},
    {"time", "modelled time", " ns", [](const Capture& c, const Analysis&) { return c.cost->modelled_ns; }},
    {"threads", "threads", "", [](const Capture& c, const Analysis&) -> Count { return c.launch.threads(); }},
    {"blocks", "blocks", "", [](const Capture& c, const Analysis&) -> Count { return c.launch.blocks(); }},
    {"idle-threads", "idle threads", "", [](const Capture& c, const Analysis&) { return c.idle_threads(); }},
    {"idle-blocks", "idle blocks", "", [](const Capture& c, const Analysis&) { return c.counts.idle_blocks; }},
    {"sms-used", "modelled SMs used", "",
     [](const Capture& c, const Analysis&) -> Count { return c.counts.sms_used(); }},
    {"occupancy", "occupancy", "%",
     [](const Capture& c, const Analysis&) -> Count {
         return std::lround(100 * occupied_share(c.device, c.occupancy, c.launch.threads_per_block()));
     }},
});

}  // namespace

std::string BudgetFigure::text(std::int64_t value) const {
    return with_commas(std::max<std::int64_t>(value, 0)).append(unit);
}

int BudgetFigure::worst_line(const Analysis& analysis) const {
    std::pair<Count, int> worst;
    for (const auto& [line, counts] : analysis.lines) {
        if (of_line && line > 0 && of_line(counts) > worst.first) worst = {of_line(counts), line};
    }
    return worst.second;
}

const BudgetFigure& budget_figure(std::string_view name) {
    const auto found = std::ranges::find(budget_table, name, &BudgetFigure::name);
    if (found != budget_table.end()) return *found;
    throw Error(fmt::format("there is no budget for '{}'; there are {}", name,
                            fmt::join(budget_table | std::views::transform(&BudgetFigure::name), ", ")));
}

}  // namespace gridlens
