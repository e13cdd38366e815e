#include "emulator/decode/builder.hpp"

#include <algorithm>

namespace gridlens::emulator {
namespace {

using Life = RegInfo::Life;

constexpr std::size_t most_copies = 32;

template <typename T>
const Op* fill(const Op* op, Warp& warp) {
    return set_lanes(op, warp, [value = static_cast<T>(op->immediate)](u32 /*lane*/) { return value; });
}

const Op* fill_predicate(const Op* op, Warp& warp) {
    warp.set_predicate(op->out[0], op->immediate != 0 ? all_lanes : 0);
    return op + 1;
}

template <typename T>
const Op* copy(const Op* op, Warp& warp) {
    return set_lanes(op, warp, [from = warp.row<T>(op->in[0])](u32 lane) { return from[lane]; });
}

const Op* copy_predicate(const Op* op, Warp& warp) {
    warp.set_predicate(op->out[0], warp.predicate(op->in[0]));
    return op + 1;
}

Handler copy_handler(Width width) {
    if (width == Width::predicate) return copy_predicate;
    return width == Width::word ? vectorised<copy<u32>>() : vectorised<copy<u64>>();
}

}  // namespace

Handler fill_handler(Width width) {
    if (width == Width::predicate) return fill_predicate;
    return width == Width::word ? vectorised<fill<u32>>() : vectorised<fill<u64>>();
}

Reg Builder::fresh(Width width, Life life) {
    draft_.registers.push_back({width, life});
    return {static_cast<u32>(draft_.registers.size() - 1)};
}

Reg Builder::source_of(Reg reg) const {
    const auto copy = std::ranges::find(copies_, reg, &std::pair<Reg, Reg>::first);
    return copy == copies_.end() ? reg : copy->second;
}

Reg Builder::constant(Width width, u64 value) {
    if (width == Width::word) value = static_cast<u32>(value);
    const Reg reg = compute(fill_handler(width), width, {}, static_cast<s64>(value));
    draft_.registers[reg.id].uniform = true;
    return reg;
}

Reg Builder::memo() {
    const Reg row = fresh(Width::word, Life::invariant);
    draft_.preamble.push_back({{.run = fill_handler(Width::word), .out = {row.id}}, true});
    return row;
}

Builder::Operands Builder::checked(std::span<const Width> widths, Operands operands) const {
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (width(operands[i]) != widths[i]) throw Error("its operands do not fit its type");
    }
    return operands;
}

Reg Builder::compute(Handler handler, Width width, Operands operands, s64 immediate) {
    Op op{.run = handler, .immediate = immediate};
    bool invariant = true, uniform = operands[0] != Reg{};
    for (std::size_t i = 0; i < operands.size() && operands[i] != Reg{}; ++i) {
        op.in[i] = source_of(operands[i]).id;
        invariant &= is_invariant({op.in[i]});
        uniform &= is_uniform({op.in[i]});
    }
    if (!invariant) {
        op.out[0] = fresh(width).id;
        append(op, true);
        return {op.out[0]};
    }

    Reg& known = invariants_[{reinterpret_cast<u64>(op.run), static_cast<u64>(op.immediate), op.in[0], op.in[1],
                              op.in[2], op.in[3], op.in[4]}];
    if (known == Reg{}) {
        known = fresh(width, Life::invariant);
        draft_.registers[known.id].uniform = uniform;
        op.out[0] = known.id;
        draft_.preamble.push_back({op, true});
    }
    return known;
}

void Builder::effect(Op op) {
    for (u32& id : op.in) id = source_of({id}).id;
    append(op, false);
}

Reg Builder::effect(Op op, Width width) {
    op.out[0] = fresh(width).id;
    effect(op);
    return {op.out[0]};
}

void Builder::assign(Reg target, Reg value) {
    if (width(target) != width(value)) throw Error("its operands do not fit its type");
    value = source_of(value);
    if (value == target) return;
    forget_copies(target);
    std::vector<Step>& steps = block().steps;
    if (draft_.registers[value.id].life == Life::result && !steps.empty()) {
        std::array<u32, 4>& results = steps.back().op.out;
        if (const auto made = std::ranges::find(results, value.id); made != results.end()) {
            *made = target.id;
            copies_.emplace_back(value, target);
            return;
        }
    }
    append({.run = copy_handler(width(target)), .in = {value.id}, .out = {target.id}}, true);
    // A call changes fixed registers unseen.
    const auto is_fixed = [&](Reg reg) { return draft_.registers[reg.id].life == Life::fixed; };
    if (!is_fixed(target) && !is_fixed(value)) copies_.emplace_back(target, value);
}

void Builder::forget_copies(Reg changed) {
    std::erase_if(copies_, [&](const auto& copy) { return copy.first == changed || copy.second == changed; });
    if (copies_.size() > most_copies) copies_.erase(copies_.begin());
}

void Builder::append(Op op, bool pure) {
    op.line = line_;
    op.site = site_;
    block().steps.push_back({op, pure});
}

void Builder::at(int line, u32 site) {
    block().line = line_ = line;
    site_ = site;
}

void Builder::begin_routine(u32 function) {
    draft_.routines.push_back({.function = function});
    continue_in(new_block());
}

u32 Builder::new_block() {
    std::vector<BasicBlock>& blocks = draft_.routines.back().blocks;
    blocks.emplace_back();
    return blocks.size() - 1;
}

void Builder::continue_in(u32 next) {
    block_ = next;
    block().position = next_position_++;
    block().line = line_;
    copies_.clear();
}

void Builder::begin(u32 next) {
    block().end = BasicBlock::End::jump;
    block().successors = {next};
    continue_in(next);
}

void Builder::jump(u32 target) {
    block().end = BasicBlock::End::jump;
    block().successors = {target};
    continue_in(new_block());  // Nothing reaches it, so what follows before a label is left out.
}

void Builder::end(BasicBlock::End end, const Op& op, std::vector<u32> successors) {
    effect(op);
    block().end = end;
    block().successors = std::move(successors);
    continue_in(new_block());
}

}  // namespace gridlens::emulator
