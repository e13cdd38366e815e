#include <fmt/format.h>

#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/machine/access.hpp"
#include "emulator/machine/region.hpp"

// Arguments and results pass through Unit::argument_word, so that a caller need not know its callee.
namespace gridlens::emulator {
namespace {

using Kind = ptx::Operand::Kind;

/// Ends the active lanes with a fault of their local memory.
const Op* overflow_stack(const Op* op, Warp& warp) {
    warp.block().log().add({.kind = FindingKind::out_of_bounds,
                            .line = warp.line_of(op),
                            .count = static_cast<u64>(std::popcount(warp.active())),
                            .thread = warp.block().thread(warp, first_lane(warp.active())),
                            .access = Fault::Access::store,
                            .space = ptx::Space::local});
    return warp.exit(op);
}

const Op* enter(const Op* op, Warp& warp, const Routine& routine) {
    const Op* entry = warp.call(op, routine);
    return entry != nullptr ? entry : overflow_stack(op, warp);
}

const Op* direct_call(const Op* op, Warp& warp) { return enter(op, warp, warp.program().routines[op->immediate]); }

const Op* indirect_call(const Op* op, Warp& warp) {
    const u64* pointers = warp.row<u64>(op->in[0]);
    const u64 pointer = pointers[first_lane(warp.active())];
    const LaneMask others = warp.active() & lanes_where([&](u32 lane) { return pointers[lane] != pointer; });
    if (others != 0) warp.send(op, op, others);

    const Program& program = warp.program();
    const u64 index = (pointer - address_space::function_address(0)) /
                      (address_space::function_address(1) - address_space::function_address(0));
    const bool callable = index < program.routines.size() && address_space::function_address(index) == pointer &&
                          program.routines[index].entry != 0 && index != program.kernel;
    return callable ? enter(op, warp, program.routines[index]) : trap_handler(op, warp);
}

const Op* return_to_caller(const Op* /*op*/, Warp& warp) { return warp.return_from_call(); }

/// All lanes get as much as the one that asks for most.
const Op* allocate_on_stack(const Op* op, Warp& warp) {
    u64 most = 0;
    for_each_lane(warp.active(), [&](u32 lane) { most = std::max(most, warp.row<u64>(op->in[0])[lane]); });
    const std::optional<u32> offset = warp.grow_frame(most, op->immediate);
    if (!offset) return overflow_stack(op, warp);
    return set_lanes(op, warp, [&](u32 /*lane*/) { return first_local_address + *offset; });
}

void lower_alloca(Lowering& l) {
    const s64 align = std::clamp<s64>(l.operand_count() > 2 ? l.operand(2).value : 0, 16, first_local_address);
    const Op op{.run = allocate_on_stack, .in = {l.in(1, types::b64).id}, .immediate = align};
    l.out(l.b.effect(op, Width::word), l.type());
}

/// Moves values into the argument words, or out of them, one after another.
class Transit {
public:
    explicit Transit(Lowering& lowering) : l_(lowering) {}

    void send(const ptx::Operand& value, bool wide_literal = false) {
        if (const std::vector<Reg>* words = l_.scope.words_of(value.name)) {
            for (const Reg word : *words) l_.b.assign(next(), word);
            return;
        }
        const bool wide = value.kind == Kind::reg ? is_wide(value) : wide_literal;
        const Reg bits = l_.bits(value, wide ? types::b64 : types::b32);
        if (wide) l_.b.assign(next(), l_.bits_from(bits, 0));
        l_.b.assign(next(), wide ? l_.bits_from(bits, 32) : bits);
    }

    void receive(const ptx::Operand& target) {
        if (const std::vector<Reg>* words = l_.scope.words_of(target.name)) {
            for (const Reg word : *words) l_.b.assign(word, next());
            return;
        }
        const Reg low = next();
        l_.b.assign(l_.scope.reg(target.name), is_wide(target) ? l_.pack(low, next(), 32) : low);
    }

    void receive_in_frame(const ptx::Variable& parameter) {
        const AccessForm& form = l_.scope.unit.program.add(
            {.kind = Fault::Access::store, .space = ptx::Space::local, .size = 4, .short_address = true});
        const Reg address = l_.scope.address_of(l_.scope.symbol(parameter.name));
        for (s64 at = 0; std::cmp_less(at, parameter.size()); at += 4) {
            Op store{.in = {address.id, next().id}, .immediate = at, .access = &form};
            make_store(store, l_.scope.unit.program, 4);
            l_.b.effect(store);
        }
    }

private:
    Reg next() { return l_.scope.unit.argument_word(position_++); }
    [[nodiscard]] bool is_wide(const ptx::Operand& reg) const {
        return l_.scope.width_of_register(reg.name) == Width::doubleword;
    }

    Lowering& l_;
    std::size_t position_ = 0;
};

Op call_of(Lowering& l, const ptx::Operand& target, const ptx::Function* callee) {
    if (target.kind == Kind::reg) return {.run = indirect_call, .in = {l.bits(target, types::b64).id}};
    if (callee != nullptr && callee->has_body && !callee->is_entry) {
        return {.run = direct_call, .immediate = callee - l.scope.unit.job.module->functions.data()};
    }
    const SystemCall system = system_call(target.name);
    if (system.handler == nullptr) throw Error(fmt::format("it lacks the function '{}'", target.name));
    static_cast<void>(l.scope.unit.argument_word(system.words - 1));
    return {.run = system.handler};
}

void lower_call(Lowering& l) {
    l.take("uni");
    const std::size_t target_at = l.instruction.callee_index();
    const ptx::Operand& target = l.operand(target_at);
    const ptx::Function* callee = l.scope.unit.job.module->find(target.name);

    Transit arguments(l);
    if (target_at + 1 < l.operand_count()) {
        const std::vector<ptx::Operand>& items = l.operand(target_at + 1).items;
        for (std::size_t i = 0; i < items.size(); ++i) {
            const bool known = callee != nullptr && i < callee->parameters.size();
            arguments.send(items[i], known && callee->parameters[i].size() == 8);
        }
    }
    l.b.effect(call_of(l, target, callee));
    if (target_at == 0) return;
    Transit results(l);
    for (const ptx::Operand& result : l.operand(0).items) results.receive(result);
}

constexpr std::array calls_table{Opcode{"call", lower_call}, Opcode{"alloca", lower_alloca}};

}  // namespace

std::span<const Opcode> call_opcodes() { return calls_table; }

void enter_function(Lowering& l) {
    if (l.scope.function.is_entry) return;
    Transit arguments(l);
    for (const ptx::Variable& parameter : l.scope.function.parameters) {
        if (parameter.space == ptx::Space::reg || l.scope.words_of(parameter.name) != nullptr) {
            arguments.receive({.kind = Kind::reg, .name = parameter.name});
        } else {
            arguments.receive_in_frame(parameter);
        }
    }
}

void leave_function(Lowering& l) {
    if (l.scope.function.is_entry) {
        end_kernel(l);
        return;
    }
    Transit results(l);
    for (const ptx::Variable& result : l.scope.function.returns) results.send({.kind = Kind::reg, .name = result.name});
    l.b.end(BasicBlock::End::leave, {.run = return_to_caller});
}

}  // namespace gridlens::emulator
