#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/reals.hpp"
#include "emulator/machine/access.hpp"

namespace gridlens::emulator {
namespace {

using Combine = decltype(AccessForm::combine);

enum class Operation { add, min, max, bit_and, bit_or, bit_xor, exchange, compare_and_swap, increment, decrement };

template <typename T>
Combine extremum(Operation operation) {
    if (operation == Operation::min)
        return [](u64 old, u64 x, u64) { return static_cast<T>(x) < static_cast<T>(old) ? x : old; };
    return [](u64 old, u64 x, u64) { return static_cast<T>(x) > static_cast<T>(old) ? x : old; };
}

Combine integer_combine(Operation operation, Type type) {
    switch (operation) {
        case Operation::add: return nullptr;
        case Operation::bit_and: return [](u64 old, u64 x, u64) { return old & x; };
        case Operation::bit_or: return [](u64 old, u64 x, u64) { return old | x; };
        case Operation::bit_xor: return [](u64 old, u64 x, u64) { return old ^ x; };
        case Operation::exchange: return [](u64, u64 x, u64) { return x; };
        case Operation::compare_and_swap: return [](u64 old, u64 x, u64 y) { return old == x ? y : old; };
        case Operation::increment: return [](u64 old, u64 x, u64) { return old >= x ? 0 : old + 1; };
        case Operation::decrement: return [](u64 old, u64 x, u64) { return old == 0 || old > x ? x : old - 1; };
        default:
            return !type.is_signed() ? extremum<u64>(operation)
                   : type.is_wide()  ? extremum<s64>(operation)
                                     : extremum<s32>(operation);
    }
}

/// Works on both elements of a word; the upper one is then dropped where there is none.
template <const Type& Format>
u64 combine_halves(u64 old, u64 operand, u64 operation) {
    u64 result = 0;
    for (const u32 shift : {0, 16}) {
        const f64 x = widen(old >> shift, Format), y = widen(operand >> shift, Format);
        const f64 value = static_cast<Operation>(operation) == Operation::add   ? x + y
                          : static_cast<Operation>(operation) == Operation::min ? least(x, y)
                                                                                : greatest(x, y);
        result |= u64{narrow(value, Format, Rounding::nearest)} << shift;
    }
    return result;
}

template <bool Flushes>
u64 add_floats(u64 old, u64 operand, u64 /*second*/) {
    const auto value = [](f32 x) { return Flushes ? flushed(x) : x; };
    const f32 sum =
        value(std::bit_cast<f32>(static_cast<u32>(old))) + value(std::bit_cast<f32>(static_cast<u32>(operand)));
    return std::bit_cast<u32>(canonical(value(sum)));
}

Combine real_combine(Operation operation, Type type, ptx::Space space) {
    if (type.bits == 16 && operation <= Operation::max) {
        return type.exponent_bits == types::f16.exponent_bits ? combine_halves<types::f16>
                                                              : combine_halves<types::bf16>;
    }
    if (operation != Operation::add || type.is_small_real()) Lowering::refuse();
    // The memory system's adder flushes subnormal floats; shared memory's does not.
    if (type == types::f32) return space == ptx::Space::shared ? add_floats<false> : add_floats<true>;
    return [](u64 old, u64 x, u64) { return std::bit_cast<u64>(std::bit_cast<f64>(old) + std::bit_cast<f64>(x)); };
}

void lower_atomic(Lowering& l) {
    const Type type = l.type();
    if (type.bytes() < 2) Lowering::refuse();
    const auto operation =
        static_cast<Operation>(l.choose({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"}));
    l.take("noftz");
    const std::size_t address_at = l.instruction.opcode == "atom" ? 1 : 0;
    const std::span<const ptx::Operand> values = take_elements(l, l.operand(address_at + 1));
    const std::span<const ptx::Operand> targets = address_at == 0 ? values.first(0) : take_elements(l, l.operand(0));

    AccessForm form = take_access_form(l, Fault::Access::atomic, take_space(l));
    form.size = type.bytes();
    if (operation == Operation::exchange) form.swap = Swap::exchange;
    if (operation == Operation::compare_and_swap) form.swap = Swap::compare;
    form.polls = !targets.empty() && l.scope.is_read(targets[0].name);
    const std::optional<ptx::Origin> origin = l.scope.origins.of(l.operand(address_at));
    form.combine = type.is_real() ? real_combine(operation, type, origin ? origin->variable->space : form.space)
                                  : integer_combine(operation, type);

    // Each element of a vector is atomic by itself.
    const Type whole = type.packed ? types::b32 : type;
    std::vector<Reg> found;
    for (const ptx::Operand& value : values) {
        Op op = access_op(l, l.operand(address_at), form, std::ssize(found) * form.size);
        op.run = atomic_handler(form.size);
        op.in[1] = l.read(value, whole).id;
        op.in[2] = operation == Operation::compare_and_swap
                       ? l.in(address_at + 2, whole).id
                       : l.b.constant(type.width(), static_cast<u64>(operation)).id;
        found.push_back(l.b.effect(op, type.width()));
    }
    for (std::size_t i = 0; i < targets.size(); ++i) l.write(targets[i], found[i], whole);
}

constexpr std::array atomics_table{Opcode{"atom", lower_atomic}, Opcode{"red", lower_atomic}};

}  // namespace

std::span<const Opcode> atomic_opcodes() { return atomics_table; }

}  // namespace gridlens::emulator
