#include <algorithm>
#include <queue>
#include <ranges>
#include <unordered_map>

#include "emulator/decode/builder.hpp"

namespace gridlens::emulator {
namespace {

using Life = RegInfo::Life;

bool shares_rows(const RegInfo& info) { return info.life == Life::variable || info.life == Life::result; }

template <typename Visit>
void for_each_step_list(Draft& draft, Visit visit) {
    for (RoutineDraft& routine : draft.routines) {
        for (const u32 block : std::views::reverse(routine.order)) visit(routine.blocks[block].steps);
    }
    visit(draft.preamble);
}

/// Gives how often each register is read by the ops that remain.
std::vector<u32> drop_unread(Draft& draft) {
    std::vector<u32> reads(draft.registers.size());
    for_each_step_list(draft, [&](const std::vector<Step>& steps) {
        for (const Step& step : steps) {
            for (const u32 id : step.op.in) ++reads[id];
        }
    });
    for_each_step_list(draft, [&](std::vector<Step>& steps) {
        for (Step& step : std::views::reverse(steps)) {
            const u32 result = step.op.out[0];
            if (!step.pure || reads[result] != 0 || draft.registers[result].life == Life::fixed) continue;
            for (const u32 id : step.op.in) --reads[id];
            step.op.run = nullptr;
        }
        std::erase_if(steps, [](const Step& step) { return step.op.run == nullptr; });
    });
    return reads;
}

/// The span of a routine's ops, in their order, outside which a register's value is not needed.
struct Lifetime {
    u32 id = 0, first = UINT32_MAX, last = 0;
    std::vector<u32> read_first, written;  ///< Blocks.
    bool needed_at_entry = false;

    void cover(u32 position) {
        first = std::min(first, position);
        last = std::max(last, position);
    }
};

std::vector<Lifetime> lifetimes_in(const RoutineDraft& routine, const std::vector<RegInfo>& registers) {
    struct Extent {
        u32 start = 0, end = 0, written = 0, needed = 0;  ///< The last two name the register in hand.
        std::vector<u32> predecessors;
    };
    std::vector<Extent> extents(routine.blocks.size());
    std::vector<Lifetime> lifetimes;
    std::unordered_map<u32, std::size_t> index_of;
    u32 position = 0;
    for (const u32 block : routine.order) {
        const auto mention = [&](u32 id, bool writes) {
            if (!shares_rows(registers[id])) return;
            const auto [entry, is_new] = index_of.emplace(id, lifetimes.size());
            Lifetime& lifetime = is_new ? lifetimes.emplace_back(Lifetime{.id = id}) : lifetimes[entry->second];
            lifetime.cover(position);
            if (!lifetime.written.empty() && lifetime.written.back() == block) return;
            (writes ? lifetime.written : lifetime.read_first).push_back(block);
        };
        extents[block].start = position++;
        for (const Step& step : routine.blocks[block].steps) {
            for (const u32 id : step.op.in) mention(id, false);
            for (const u32 id : step.op.out) mention(id, true);
            ++position;
        }
        extents[block].end = position++;
        for (const u32 next : routine.blocks[block].successors) extents[next].predecessors.push_back(block);
    }

    for (Lifetime& lifetime : lifetimes) {
        for (const u32 block : lifetime.written) extents[block].written = lifetime.id;
        for (std::vector<u32>& pending = lifetime.read_first; !pending.empty();) {
            const u32 block = pending.back();
            pending.pop_back();
            if (std::exchange(extents[block].needed, lifetime.id) == lifetime.id) continue;
            lifetime.cover(extents[block].start);
            lifetime.needed_at_entry |= block == 0;
            for (const u32 before : extents[block].predecessors) {
                lifetime.cover(extents[before].end);
                if (extents[before].written != lifetime.id) pending.push_back(before);
            }
        }
    }
    return lifetimes;
}

/// Gives rows of one width to the routine's registers by a linear scan, from `start` on. Returns how many it took.
u32 assign_rows(const std::vector<Lifetime>& by_start, const std::vector<RegInfo>& registers, Width width, u32 start,
                std::vector<u32>& offsets) {
    using Tenancy = std::pair<u32, u32>;  // Its last position, and the row's offset.
    std::priority_queue<Tenancy, std::vector<Tenancy>, std::greater<>> taken;
    std::vector<u32> free;
    u32 count = 0;
    for (const Lifetime& lifetime : by_start) {
        if (registers[lifetime.id].width != width) continue;
        for (; !taken.empty() && taken.top().first < lifetime.first; taken.pop()) free.push_back(taken.top().second);
        if (free.empty()) free.push_back(start + count++ * row_bytes(width));
        offsets[lifetime.id] = free.back();
        taken.emplace(lifetime.last, free.back());
        free.pop_back();
    }
    return count;
}

}  // namespace

std::vector<u32> allocate_registers(Draft& draft, Program& program) {
    const std::vector<u32> reads = drop_unread(draft);
    std::vector<u32> offsets(draft.registers.size());
    constexpr std::array widest_first{Width::doubleword, Width::word, Width::predicate};
    u32 used = Program::spare_bytes;
    for (const Width width : widest_first) {
        for (u32 id = 1; id < draft.registers.size(); ++id) {
            const RegInfo& info = draft.registers[id];
            if (info.width != width || shares_rows(info) || (info.life == Life::invariant && reads[id] == 0)) continue;
            offsets[id] = std::exchange(used, used + row_bytes(width));
        }
    }

    for (RoutineDraft& routine : draft.routines) {
        std::vector<Lifetime> lifetimes = lifetimes_in(routine, draft.registers);
        std::ranges::stable_sort(lifetimes, {}, &Lifetime::first);
        Routine& result = program.routines[routine.function];
        used = round_up<u32>(used, 64);
        for (const Width width : widest_first) {
            const auto kind = static_cast<std::size_t>(width);
            result.rows[kind] = used;
            result.row_count[kind] = assign_rows(lifetimes, draft.registers, width, used, offsets);
            used += result.row_count[kind] * row_bytes(width);
        }
        std::vector<Step>& entry = routine.blocks[0].steps;
        for (const Lifetime& lifetime : lifetimes) {
            if (!lifetime.needed_at_entry) continue;
            entry.insert(entry.begin(),
                         {{.run = fill_handler(draft.registers[lifetime.id].width), .out = {lifetime.id}}});
        }
    }
    program.register_bytes = used;

    for_each_step_list(draft, [&](std::vector<Step>& steps) {
        for (Step& step : steps) {
            for (u32& id : step.op.in) id = offsets[id];
            for (u32& id : step.op.out) id = offsets[id];
        }
    });
    return offsets;
}

}  // namespace gridlens::emulator
