#include "analysis/trace/value_flow.hpp"

#include "analysis/check.hpp"

namespace gridlens::analysis {
namespace {

using OperandKind = ptx::Operand::Kind;

/// The first slots are those of all calls: the result, then the arguments.
constexpr std::uint32_t call_slots = 33;

using SlotNames = std::map<std::string_view, std::uint32_t>;

SlotNames parameter_slots(const ptx::Function& function) {
    SlotNames slots;
    const auto add = [&](const auto& list, std::uint32_t first) {
        for (const auto& each : list) slots[each.name] = std::min(first++, call_slots - 1);
    };
    add(function.returns, 0);
    if (!function.is_entry) add(function.parameters, 1);
    for (const ptx::Statement& statement : function.body) {
        const auto* call = std::get_if<ptx::Instruction>(&statement);
        if (!call || call->opcode != "call") continue;
        for (const ptx::Operand& list : call->operands) add(list.items, &list == call->operands.data() ? 0 : 1);
    }
    return slots;
}

}  // namespace

const std::vector<ValueFlow::Move>& ValueFlow::moves_of(std::uint32_t function) {
    const auto [known, is_new] = moves_.try_emplace(function);
    if (!is_new) return known->second;
    SlotNames names = parameter_slots(module_.functions[function]);
    slots_ = std::max(slots_, call_slots);
    const auto slot = [&](std::string_view name) {
        const auto [entry, fresh] = names.try_emplace(name, slots_);
        slots_ += fresh;
        return entry->second;
    };
    for (const ptx::Statement& statement : module_.functions[function].body) {
        Move& move = known->second.emplace_back(std::get_if<ptx::Instruction>(&statement));
        if (!move.instruction) continue;
        const ptx::Instruction& instruction = *move.instruction;
        for (const std::string_view result : instruction.results()) move.to.push_back(slot(result));
        if (instruction.opcode == "call") move.to = {0};  // One with no body gives nothing of the thread's.
        if (instruction.opcode == "call" || instruction.opcode == "shfl") continue;
        for (const ptx::Operand& operand : instruction.operands) {
            const bool first = &operand == instruction.operands.data();
            if (operand.kind == OperandKind::address) {
                if (instruction.space() != ptx::Space::param || !names.contains(operand.items[0].name)) continue;
                const std::uint32_t parameter = slot(operand.items[0].name);
                if (first) move.to.push_back(parameter);
                if (!first || operand.value != 0) move.from.push_back(parameter);  // A struct is passed in parts.
                continue;
            }
            for (const ptx::Operand& each : operand.items.empty() ? std::span(&operand, 1) : operand.items) {
                if (!first && each.kind == OperandKind::reg) move.from.push_back(slot(each.name));
            }
        }
    }
    return known->second;
}

Sources ValueFlow::blend(Sources first, Sources second) {
    if (first == 0 || first == second) return second;
    if (second == 0) return first;
    blends_.push_back({first, second});
    return blends_.size() - 1;
}

void ValueFlow::advance(Warp& warp, std::uint64_t end) {
    for (; warp.left > 0 && warp.next < end; ++warp.next) {
        const Move& move = (*warp.moves)[warp.next];
        if (!move.instruction) continue;
        --warp.left;
        warp.last = &move;
        warp.latest = {};
        LaneMask sourced = 0;
        for (const std::uint32_t from : move.from) {
            const Slot& slot = warp.slots[from];
            sourced |= slot.sourced & warp.lanes;
            for_each_lane(slot.sourced & warp.lanes,
                          [&](std::uint32_t lane) { warp.latest[lane] = blend(warp.latest[lane], slot.row[lane]); });
        }
        for (const std::uint32_t to : move.to) {
            Slot& slot = warp.slots[to];
            slot.sourced = (slot.sourced & ~warp.lanes) | sourced;
            for_each_lane(sourced, [&](std::uint32_t lane) { slot.row[lane] = warp.latest[lane]; });
        }
    }
}

void ValueFlow::reached(const WarpStep& step, const emulator::Position& position) {
    Warp& warp = warps_[step.warp];
    advance(warp, UINT64_MAX);
    warp.moves = &moves_of(position.function);
    warp.slots.resize(slots_);
    warp.first_site = step.site;
    warp.first = warp.next = position.statement;
    warp.left = position.instructions;
    warp.lanes = step.active;
}

const ptx::Instruction* ValueFlow::pass(const WarpStep& step) {
    Warp& warp = warps_[step.warp];
    const std::uint64_t statement = step.site - warp.first_site + warp.first;
    const bool in_run = warp.moves && statement >= warp.first && statement < warp.moves->size();
    if (in_run) advance(warp, statement + 1);
    if (in_run && warp.last == &(*warp.moves)[statement]) return warp.last->instruction;
    warp.last = nullptr;
    warp.latest = {};
    return nullptr;
}

void ValueFlow::loaded(std::uint32_t warp, std::uint32_t lane, Sources sources) {
    Warp& state = warps_[warp];
    if (!state.last || sources == 0) return;
    state.latest[lane] = sources;
    for (const std::uint32_t to : state.last->to) {
        state.slots[to].sourced |= 1U << lane;
        state.slots[to].row[lane] = sources;
    }
}

void ValueFlow::local_access(const WarpStep& step, Fault::Access kind, std::uint32_t size,
                             const std::uint32_t* offsets) {
    pass(step);
    for_each_lane(step.active, [&](std::uint32_t lane) {
        const std::uint64_t thread = std::uint64_t{step.warp * warp_size + lane} << 32;
        Sources found = 0;
        for (std::uint32_t word = offsets[lane] / 4; word * 4 < offsets[lane] + size; ++word) {
            Sources& kept = local_words_[thread | word];
            if (kind != Fault::Access::load) kept = latest(step.warp)[lane];
            found = blend(found, kept);
        }
        if (kind == Fault::Access::load) loaded(step.warp, lane, found);
    });
}

}  // namespace gridlens::analysis
