#include "model/stretches.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <unordered_map>

namespace gridlens::model {
namespace {

using Items = std::span<Listing::Item>;

// What ptxas 13.0 does: it predicates an `if` of this many instructions, and unrolls a counted loop of that many.
constexpr double most_predicated = 8;
constexpr std::size_t most_unrolled = 32;
constexpr std::uint32_t unrolling = 4;

bool ends_stretch(const Listing::Item& item) {
    return is_one_of(*item.instruction, {"bra", "brx", "call", "ret", "exit", "trap", "bar", "barrier"}) ||
           item.instruction->reads_clock();
}

/// Whether the item branches forward around a few instructions that nothing else enters or leaves.
bool is_short_if(const Listing& listing, std::uint32_t index) {
    const Listing::Item& branch = listing.items[index];
    if (!branch.instruction->guard || !branch.target || *branch.target <= index) return false;
    const Listing::Item& join = listing.items[*branch.target];
    if (join.jumps_here != 1 || is_one_of(*join.instruction, {"ret", "exit"})) return false;
    double issued = 0;
    for (std::uint32_t inside = index + 1; inside < *branch.target && issued <= most_predicated; ++inside) {
        const Listing::Item& item = listing.items[inside];
        if (item.jumps_here > 0 || ends_stretch(item) || is_one_of(*item.instruction, {"atom", "red"})) return false;
        issued += item.cost.pipes.issued;
    }
    return issued <= most_predicated;
}

bool reaches_global(const Listing::Item& item) {
    const ptx::Space space = item.instruction->space();
    return item.address != nullptr && (space == ptx::Space::global || space == ptx::Space::generic);
}

/// Words of shared memory in the same aligned 16 or 8 bytes go as one access, unless the other direction comes between.
void join_shared(Items items, const Listing& listing) {
    std::map<std::tuple<std::string_view, std::int64_t, std::int64_t>, std::vector<Listing::Item*>> groups;
    const auto close = [&] {
        for (const auto& [place, group] : std::exchange(groups, {})) {
            const std::size_t words = std::bit_ceil(std::min<std::size_t>(group.size(), std::get<1>(place) / 4));
            for (Listing::Item* item : std::span(group).subspan(1)) {
                item->access.joined = 0;
                item->cost.pipes = {};
            }
            group.front()->access.joined = words;
        }
    };
    std::string_view direction;
    for (Listing::Item& item : items) {
        const ptx::Instruction& instruction = *item.instruction;
        if (item.address == nullptr || instruction.space() != ptx::Space::shared) continue;
        if (std::exchange(direction, instruction.opcode) != instruction.opcode) close();
        const std::int64_t width = item.base ? listing.registers[*item.base].alignment : 16;
        if (!is_one_of(instruction, {"ld", "st"}) || item.access.skips_l1 || width < 8 ||
            bytes_of(instruction) * instruction.vector_width() != 4) {
            continue;
        }
        const ptx::Operand& start = item.address->items[0];
        groups[{start.name, width, (start.value + item.address->value) & -width}].push_back(&item);
    }
    close();
}

/// If the items are a small loop that counts by a constant, leaves each run its share of the counting.
bool unroll(Items items, const Listing& listing) {
    Listing::Item& branch = items.back();
    if (!branch.target || &listing.items[*branch.target] != items.data() || items.front().forbids_unrolling ||
        items.size() > most_unrolled || branch.sources.empty() ||
        std::ranges::count_if(items, [](const Listing::Item& item) { return item.target.has_value(); }) > 1) {
        return false;
    }
    const auto counts = [](const Listing::Item& item) {
        return item.instruction->opcode == "add" && item.sources == item.results &&
               item.instruction->operands.back().kind == ptx::Operand::Kind::integer;
    };
    const auto test = std::ranges::find(items, branch.sources, &Listing::Item::results);
    const auto is_tested = [&](const Listing::Item& item) {
        return counts(item) && std::ranges::count(test->sources, item.results.front()) > 0;
    };
    if (test == items.end() || test->instruction->opcode != "setp" || std::ranges::none_of(items, is_tested))
        return false;
    for (Listing::Item& item : items) {
        if (!counts(item) && &item != &*test && &item != &branch) continue;
        const Pipes whole = std::exchange(item.cost.pipes, {});
        item.cost.pipes.add(whole, 1.0 / unrolling);
        if (counts(item)) item.cost.latency = 0;
    }
    return true;
}

/// When each result is there, if instructions wait only for their operands and memory keeps its order.
class Timetable {
public:
    struct Moment {
        std::uint32_t cycle = 0, round = 0;  ///< The second counts the waits for global memory before it.

        void include(Moment other) { *this = {std::max(cycle, other.cycle), std::max(round, other.round)}; }
    };

    explicit Timetable(std::uint32_t words_in_flight) : words_in_flight_(words_in_flight) {}

    /// Gives the round of a global load.
    std::uint32_t enter(const Listing::Item& item) {
        const ptx::Instruction& instruction = *item.instruction;
        Moment moment;
        for (const std::uint32_t id : item.sources) moment.include(ready_[id]);
        const bool global = reaches_global(item), stores = is_one_of(instruction, {"st", "atom", "red"});
        if (global || instruction.space() == ptx::Space::shared) {
            Moment& stored = global ? global_stored_ : shared_stored_;
            if (!instruction.has("nc")) moment.include(stored);
            if (stores) stored = moment;
        }
        if (is_one_of(instruction, {"bar", "barrier", "membar", "fence"})) moment.include(last);
        std::uint32_t round = moment.round;
        if (global && item.access.is_awaited) {
            while (words_[round] >= words_in_flight_) ++round;
            words_[round] += std::max(bytes_of(instruction) * instruction.vector_width() / 4, 1U);
            moment.round = round + 1;
        }
        moment.cycle += item.target ? 0 : item.cost.latency;
        for (const std::uint32_t id : item.results) ready_[id] = moment;
        last.include(moment);
        return round;
    }

    Moment last;

private:
    std::uint32_t words_in_flight_;
    std::unordered_map<std::uint32_t, Moment> ready_;
    std::map<std::uint32_t, std::uint32_t> words_;  ///< By round.
    Moment global_stored_, shared_stored_;
};

void time_stretch(Items items, std::uint32_t runs, std::uint32_t words_in_flight, Stretch& stretch) {
    constexpr std::uint32_t rounds_told_apart = 64;
    Timetable table(words_in_flight);
    std::uint32_t rounds_of_one = 0;
    for (std::uint32_t run = 0; run < runs; ++run) {
        for (Listing::Item& item : items) {
            const std::uint32_t before = table.last.cycle, round = table.enter(item);
            Stretch::Line& line = stretch.lines[item.instruction->line];
            line.cycles += static_cast<double>(table.last.cycle - before) / runs;
            if (run > 0) continue;
            item.access.round = round % rounds_told_apart;
            line.pipes.add(item.cost.pipes);
            stretch.pipes.add(item.cost.pipes);
        }
        if (run == 0) rounds_of_one = table.last.round;
    }
    if (rounds_of_one > 0)
        stretch.runs_together = std::bit_floor(std::max(runs * rounds_of_one / table.last.round, 1U));
    const double jump = items.back().target ? items.back().cost.latency : 0;
    const double cycles = std::max(static_cast<double>(table.last.cycle) / runs, stretch.pipes.issued) + jump / runs;
    stretch.cycles = std::max(static_cast<std::uint32_t>(std::lround(cycles)), 1U);
}

void add_flops(const ptx::Instruction& instruction, Stretch& stretch) {
    stretch.flops += flops_of(instruction);
    if (is_one_of(instruction, {"wmma", "mma"}) && !instruction.has("f64"))
        stretch.tensor_flops += flops_of(instruction);
    if (instruction.has("f64")) stretch.double_flops += flops_of(instruction);
}

}  // namespace

FunctionPlan plan_function(const ptx::Function& function, std::uint32_t registers) {
    Listing listing(function);
    FunctionPlan plan;
    for (std::uint32_t next = 0; next < listing.items.size();) {
        const std::uint32_t first = next;
        std::uint32_t if_start = 0, if_end = 0;
        Stretch& stretch = plan.stretches[listing.items[first].statement];
        for (bool ended = false; !ended;) {
            const std::uint32_t index = next++;
            Listing::Item& item = listing.items[index];
            if (flops_of(*item.instruction) > 0) {
                add_flops(*item.instruction, item.instruction->guard ? plan.guarded[item.statement]
                                             : index < if_end        ? plan.stretches[listing.items[if_start].statement]
                                                                     : stretch);
            }
            if (is_short_if(listing, index)) {
                if_start = next;
                if_end = *std::exchange(item.target, std::nullopt);
                item.cost = {};
            } else {
                ended = ends_stretch(item);
            }
            ended |= next == listing.items.size() || (listing.items[next].jumps_here > 0 && next != if_end);
        }
        const Items items = std::span(listing.items).subspan(first, next - first);
        join_shared(items, listing);
        time_stretch(items, unroll(items, listing) ? unrolling : 1, std::max(registers / 2, 16U), stretch);
        for (const Listing::Item& item : items) {
            if (item.address != nullptr) plan.accesses[item.statement] = item.access;
        }
    }
    return plan;
}

}  // namespace gridlens::model
