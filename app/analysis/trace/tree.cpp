#include "analysis/trace/tree.hpp"

#include <map>
#include <set>

namespace gridlens::analysis {
namespace {

constexpr std::size_t most_rows = 48, most_columns = 4096, most_arrows_to_a_cell = 8, most_changes = 1 << 17;
constexpr std::uint32_t most_levels = 8;

struct Link {
    Spot from;
    const Change* seen;  ///< What the read saw.
};

/// For each of the first changes, those of its reads that stay among the arrays which the block works in.
std::vector<std::vector<Link>> links_of(const BlockTrace& trace) {
    std::vector<std::vector<Link>> links(std::min(trace.changes.size(), most_changes));
    for (std::size_t i = 0; i < links.size(); ++i) {
        const Change& change = trace.changes[i];
        for (const Read read : reads_in(trace, change.sources, most_arrows_to_a_cell)) {
            const Spot from = *trace.spot_of(trace.accesses[read.access], read.lane);
            if (from.array == change.spot.array ||
                (trace.arrays[from.array].shared && trace.arrays[change.spot.array].shared))
                links[i].push_back({from, last_change(trace, from, read.access)});
        }
    }
    return links;
}

/// Of a shared array, all from its first cell in use to its last; of a buffer, only those in use.
std::vector<Spot> columns_of(const BlockTrace& trace, const std::vector<std::vector<Link>>& links) {
    std::set<std::uint32_t> arrays;
    std::set<Spot> used;
    for (std::size_t i = 0; i < links.size(); ++i) {
        const Spot to = trace.changes[i].spot;
        used.insert(to);
        for (const Link& link : links[i]) {
            used.insert(link.from);
            if (link.from != to) arrays.insert({link.from.array, to.array});
        }
    }
    std::vector<Spot> columns;
    for (const Spot spot : used) {
        if (!arrays.contains(spot.array)) continue;
        while (trace.arrays[spot.array].shared && !columns.empty() && columns.back().array == spot.array &&
               columns.back().index + 1 < spot.index)
            columns.push_back({spot.array, columns.back().index + 1});
        columns.push_back(spot);
    }
    return columns;
}

}  // namespace

Tree tree_of(const BlockTrace& trace) {
    const std::vector<std::vector<Link>> links = links_of(trace);
    Tree tree{.columns = columns_of(trace, links)};
    if (tree.columns.empty()) return tree;
    tree.cut_short = links.size() < trace.changes.size() || tree.columns.size() > most_columns;
    tree.columns.resize(std::min(tree.columns.size(), most_columns));
    const auto column_of = [&](Spot spot) -> std::optional<std::uint32_t> {
        const auto found = std::ranges::lower_bound(tree.columns, spot);
        return found != tree.columns.end() && *found == spot
                   ? std::optional<std::uint32_t>(found - tree.columns.begin())
                   : std::nullopt;
    };

    using Place = std::pair<std::size_t, std::uint32_t>;  // A phase, and a level within it.
    std::vector<Place> places(links.size());
    std::map<Place, std::vector<std::size_t>> changes;
    for (std::size_t i = 0; i < links.size(); ++i) {
        auto& [phase, level] = places[i] = {phase_of(trace, trace.accesses[trace.changes[i].access].step), 0};
        for (const Link& link : links[i]) {
            if (!link.seen) continue;
            const Place earlier = places[link.seen - trace.changes.data()];
            if (earlier.first == phase) level = std::max(level, std::min(earlier.second + 1, most_levels));
        }
        if (column_of(trace.changes[i].spot)) changes[places[i]].push_back(i);
    }

    const Tree::Row blank{.written = std::vector<bool>(tree.columns.size()),
                          .writers = std::vector<LaneMask>(trace.job->launch.warps_per_block())};
    Tree::Row start = blank;
    for (const Spot spot : tree.columns) start.values.push_back(number_at(trace, spot, 0));
    const auto reads_something = [&](std::size_t change) { return !links[change].empty(); };
    if (changes.empty() || std::ranges::any_of(changes.begin()->second, reads_something)) tree.rows.push_back(start);
    for (const auto& [place, indices] : changes) {
        tree.cut_short |= tree.rows.size() == most_rows;
        if (tree.rows.size() == most_rows) break;
        Tree::Row row = blank;
        row.phase = place.first;
        row.line = trace.steps[trace.accesses[trace.changes[indices[0]].access].step].line;
        row.values = tree.rows.empty() ? start.values : tree.rows.back().values;
        for (const std::size_t i : indices) {
            const Change& change = trace.changes[i];
            const std::uint32_t to = *column_of(change.spot);
            row.values[to] = Number{trace.arrays[change.spot.array].layout.scalar, change.bits};
            row.written[to] = true;
            row.writers[change.thread / warp_size] |= 1U << change.thread % warp_size;
            for (const Link& link : links[i]) {
                if (const auto from = column_of(link.from)) row.arrows.push_back({*from, to});
            }
        }
        tree.rows.push_back(std::move(row));
    }
    return tree;
}

}  // namespace gridlens::analysis
