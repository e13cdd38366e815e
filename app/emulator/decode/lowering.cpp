#include "emulator/decode/lowering.hpp"

#include <functional>

#include "emulator/instructions/families.hpp"

namespace gridlens::emulator {
namespace {

using Kind = ptx::Operand::Kind;

template <typename Operation>
const Op* combine_predicates(const Op* op, Warp& warp) {
    warp.set_predicate(op->out[0], Operation{}(warp.predicate(op->in[0]), warp.predicate(op->in[1])));
    return op + 1;
}

template <typename Operation>
Reg bitwise(Builder& b, Reg x, Reg y) {
    if (b.width(x) == Width::predicate && b.width(y) == Width::predicate) {
        return b.compute(combine_predicates<Operation>, Width::predicate, {x, y});
    }
    if (b.width(x) == Width::word) return b.map([](u32 p, u32 q) -> u32 { return Operation{}(p, q); }, x, y);
    return b.map([](u64 p, u64 q) -> u64 { return Operation{}(p, q); }, x, y);
}

/// A literal is converted to a real type; for any other it stands for its bits.
u64 literal_bits(const ptx::Operand& literal, Type type) {
    if (type != types::f32 && type != types::f64) return literal.value;
    if (literal.kind == (type == types::f32 ? Kind::f32 : Kind::f64)) return literal.value;
    const f64 value = literal.kind == Kind::integer ? static_cast<f64>(literal.value)
                      : literal.kind == Kind::f32   ? std::bit_cast<f32>(static_cast<u32>(literal.value))
                                                    : std::bit_cast<f64>(literal.value);
    return type == types::f32 ? std::bit_cast<u32>(static_cast<f32>(value)) : std::bit_cast<u64>(value);
}

}  // namespace

Lowering::Lowering(FunctionScope& function, const ptx::Instruction& source)
    : scope(function), b(function.unit.builder), instruction(source) {
    if (source.modifiers.size() > 32) refuse();
    for (std::size_t i = 0; i < source.modifiers.size(); ++i) {
        const std::optional<Type> named = type_named(source.modifiers[i]);
        if (!named) continue;
        types_.push_back(*named);
        taken_ |= u64{1} << i;
    }
}

bool Lowering::take(std::string_view modifier) {
    bool found = false;
    for (std::size_t i = 0; i < instruction.modifiers.size(); ++i) {
        if (instruction.modifiers[i] != modifier) continue;
        taken_ |= u64{1} << i;
        found = true;
    }
    return found;
}

std::optional<std::size_t> Lowering::take_one(std::initializer_list<std::string_view> choices) {
    for (const std::string_view& choice : choices) {
        if (take(choice)) return &choice - choices.begin();
    }
    return std::nullopt;
}

std::size_t Lowering::choose(std::initializer_list<std::string_view> choices) {
    const std::optional<std::size_t> chosen = take_one(choices);
    if (!chosen) refuse();
    return *chosen;
}

Rounding Lowering::take_rounding() { return static_cast<Rounding>(take_one({"rn", "rz", "rm", "rp"}).value_or(0)); }

Type Lowering::type(std::size_t index) const {
    if (index >= types_.size()) refuse();
    return types_[index];
}

void Lowering::finish() const {
    if (taken_ + 1 != u64{1} << instruction.modifiers.size()) refuse();
}

const ptx::Operand& Lowering::operand(std::size_t index) const {
    if (index >= operand_count()) throw Error("it has too few operands");
    return instruction.operands[index];
}

Reg Lowering::value_of(const ptx::Operand& source, Type type) {
    switch (source.kind) {
        case Kind::reg: return source.negated ? negate(scope.reg(source.name)) : scope.reg(source.name);
        case Kind::special: return read_special(*this, source.name);
        case Kind::integer:
        case Kind::f32:
        case Kind::f64: return b.constant(type.width(), literal_bits(source, type));
        case Kind::symbol: {
            if (source.name == "WARP_SZ") return b.word(warp_size);
            FunctionScope::Symbol symbol = scope.symbol(source.name);
            symbol.address += source.value;
            const Reg address = scope.address_of(symbol);
            if (b.width(address) > type.width()) throw Error("the address needs 64 bits");
            return address;
        }
        default: throw Error("an operand is of the wrong kind");
    }
}

Reg Lowering::bits(const ptx::Operand& source, Type type) {
    const Reg value = resize(value_of(source, type), type.width());
    return type.packed && high_ ? bits_from(value, type.bits) : value;
}

void Lowering::write(const ptx::Operand& target, Reg value, Type type) {
    if (target.kind == Kind::sink) return;
    if (target.kind != Kind::reg) throw Error("its result does not go to a register");
    scope.assign(target.name, resize(value, scope.width_of_register(target.name), type.is_signed()));
}

Reg Lowering::extend(Reg value, Type type) {
    if (type.bits >= 32 || type == types::pred) return value;
    if (!type.is_signed()) return logic(Logic::both, value, b.word((1U << type.bits) - 1));
    if (type.bits == 8) return b.map([](u32 x) { return s32{static_cast<s8>(x)}; }, value);
    return b.map([](u32 x) { return s32{static_cast<s16>(x)}; }, value);
}

Reg Lowering::resize(Reg value, Width width, bool is_signed) {
    if (b.width(value) == width) return value;
    if (width == Width::word) return b.map([](u64 x) { return static_cast<u32>(x); }, value);
    if (width == Width::predicate) throw Error("an operand is no predicate");
    return is_signed ? b.map([](s32 x) { return s64{x}; }, value) : b.map([](u32 x) { return u64{x}; }, value);
}

Reg Lowering::pack(Reg low, Reg high, u32 bits) {
    if (bits == 32) return b.map([](u32 x, u32 y) { return x | u64{y} << 32; }, low, high);
    return b.map_fixed([](u32 x, u32 y, u32 n) { return (x & ~(~0U << (n & 31))) | y << (n & 31); }, low, high,
                       b.word(bits));
}

Reg Lowering::bits_from(Reg value, u32 first) {
    if (b.width(value) == Width::doubleword) {
        value = first < 32 ? resize(value, Width::word) : b.map([](u64 x) { return static_cast<u32>(x >> 32); }, value);
    }
    if (first % 32 == 0) return value;
    return b.map_fixed([](u32 x, u32 n) { return x >> (n & 31); }, value, b.word(first));
}

Reg Lowering::add(Reg x, Reg y) {
    if (b.width(x) == Width::word) return b.map([](u32 p, u32 q) { return p + q; }, x, y);
    return b.map([](u64 p, u64 q) { return p + q; }, x, y);
}

Reg Lowering::select(Reg if_true, Reg if_false, Reg condition) {
    if (b.width(if_true) == Width::word) {
        return b.map([](u32 x, u32 y, bool first) { return first ? x : y; }, if_true, if_false, condition);
    }
    return b.map([](u64 x, u64 y, bool first) { return first ? x : y; }, if_true, if_false, condition);
}

Reg Lowering::logic(Logic operation, Reg x, Reg y) {
    if (operation == Logic::both) return bitwise<std::bit_and<>>(b, x, y);
    return operation == Logic::either ? bitwise<std::bit_or<>>(b, x, y) : bitwise<std::bit_xor<>>(b, x, y);
}

}  // namespace gridlens::emulator
