#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/machine/block.hpp"

namespace gridlens::emulator {
namespace {

using End = BasicBlock::End;

template <bool Told>
const Op* branch(const Op* op, Warp& warp) {
    const LaneMask active = warp.active();
    const LaneMask taken = (warp.predicate(op->in[0]) ^ static_cast<LaneMask>(op->immediate)) & active;
    if constexpr (Told) warp.block().observer()->branch(warp.step(op, active), taken);
    if (taken == 0) return warp.jump(op, op + op->other);
    if (taken == active) return warp.jump(op, op + op->taken);
    warp.send(op, op + std::max(op->taken, op->other), op->taken > op->other ? taken : active & ~taken);
    return warp.jump(op, op + std::min(op->taken, op->other));
}

const Op* indexed_branch(const Op* op, Warp& warp) {
    const std::vector<s32>& table = warp.program().jump_tables[op->immediate];
    const u32* indices = warp.row<u32>(op->in[0]);
    const auto target = [&](u32 lane) { return table[std::min<std::size_t>(indices[lane], table.size() - 1)]; };
    const auto going_to = [&](s32 place) {
        return warp.active() & lanes_where([&](u32 lane) { return target(lane) == place; });
    };
    if (Observer* observer = warp.block().observer()) {
        observer->branch(warp.step(op, warp.active()), going_to(target(first_lane(warp.active()))));
    }
    s32 lowest = INT32_MAX;
    for_each_lane(warp.active(), [&](u32 lane) { lowest = std::min(lowest, target(lane)); });
    for (const LaneMask staying = going_to(lowest); warp.active() != staying;) {
        const s32 place = target(first_lane(warp.active() & ~staying));
        warp.send(op, op + place, going_to(place));
    }
    return warp.jump(op, op + lowest);
}

const Op* end_threads(const Op* op, Warp& warp) { return warp.exit(op); }

const Op* sleep(const Op* op, Warp& warp) {
    constexpr u32 longest_ns = 1'000'000;
    const u32 ns = std::min(warp.row<u32>(op->in[0])[first_lane(warp.active())], longest_ns);
    warp.chain.cycles += warp.block().machine().timing.cycles_lasting(ns);
    return op + 1;
}

void lower_bra(Lowering& l) {
    l.take("uni");
    const u32 target = l.scope.label(l.operand(0).name);
    if (l.instruction.guard) {
        branch_if(l, l.guard(), l.instruction.guard->negated, target, true);
    } else {
        l.b.jump(target);
    }
}

void lower_brx(Lowering& l) {
    l.take("idx");
    l.take("uni");
    std::vector<u32> targets;
    for (const std::string& label : l.scope.branch_targets(l.operand(1).name).labels) {
        targets.push_back(l.scope.label(label));
    }
    l.b.end(End::table, {.run = indexed_branch, .in = {l.in(0, types::b32).id}}, targets);
}

void lower_ret(Lowering& l) {
    l.take("uni");
    leave_function(l);
}

/// For hints to a profiler, a debugger or a later launch.
void ignore(Lowering& l) {
    for (const std::string& modifier : l.instruction.modifiers) l.take(modifier);
}

constexpr std::array control_table{
    Opcode{"bra", lower_bra},
    Opcode{"brx", lower_brx},
    Opcode{"ret", lower_ret},
    Opcode{"exit", end_kernel},
    Opcode{"trap", [](Lowering& l) { l.b.end(End::leave, {.run = trap_handler}); }},
    Opcode{"brkpt", [](Lowering& l) { l.b.end(End::leave, {.run = trap_handler}); }},
    Opcode{"nanosleep", [](Lowering& l) { l.b.effect({.run = sleep, .in = {l.in(0, types::b32).id}}); }},
    Opcode{"pmevent", ignore},
    Opcode{"griddepcontrol", ignore},
    Opcode{"prefetch", ignore},
    Opcode{"prefetchu", ignore},
    Opcode{"applypriority", ignore},
    Opcode{"discard", ignore},
};

}  // namespace

std::span<const Opcode> control_opcodes() { return control_table; }

const Op* jump_handler(const Op* op, Warp& warp) { return warp.jump(op, op + op->taken); }

void branch_if(Lowering& l, Reg condition, bool negated, u32 target, bool visible) {
    const u32 next = l.b.new_block();
    l.b.end(End::branch,
            {.run = visible && l.scope.unit.observed ? branch<true> : branch<false>,
             .in = {condition.id},
             .immediate = negated ? all_lanes : 0},
            {target, next});
    l.b.begin(next);
}

void end_kernel(Lowering& l) { l.b.end(End::leave, {.run = end_threads}); }

}  // namespace gridlens::emulator
