#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"

namespace gridlens::emulator {
namespace {

enum class Relation { equal, unequal, less, less_or_equal, greater, greater_or_equal };

Reg compare_integers(Lowering& l, Type type) {
    const std::size_t chosen = l.choose({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
    const auto relation = static_cast<Relation>(chosen < 6 ? chosen : chosen - 4);
    Reg x = l.in(1, type), y = l.in(2, type);
    if (relation <= Relation::unequal) {
        return by_width(type, [&]<typename T>(T) {
            return l.b.test(relation == Relation::unequal, [](T p, T q) { return p == q; }, x, y);
        });
    }
    if (relation == Relation::greater || relation == Relation::less_or_equal) std::swap(x, y);
    const bool negated = relation == Relation::less_or_equal || relation == Relation::greater_or_equal;
    return by_integer_type(type,
                           [&]<typename T>(T) { return l.b.test(negated, [](T p, T q) { return p < q; }, x, y); });
}

template <typename T>
Reg compare_reals(Lowering& l, Reg x, Reg y) {
    if (const std::optional<std::size_t> which = l.take_one({"nan", "num"})) {
        return l.b.test(*which == 1, [](T p, T q) { return std::isunordered(p, q); }, x, y);
    }
    // Each relation that also holds for a NaN is the negation of an ordered one.
    const std::size_t chosen = l.choose({"eq", "ne", "lt", "le", "gt", "ge", "neu", "equ", "geu", "gtu", "leu", "ltu"});
    const bool negated = chosen >= 6;
    const auto relation = static_cast<Relation>(chosen % 6);
    if (relation >= Relation::greater) std::swap(x, y);
    switch (relation) {
        case Relation::equal: return l.b.test(negated, [](T p, T q) { return p == q; }, x, y);
        case Relation::unequal: return l.b.test(negated, [](T p, T q) { return std::islessgreater(p, q); }, x, y);
        case Relation::less:
        case Relation::greater: return l.b.test(negated, [](T p, T q) { return p < q; }, x, y);
        default: return l.b.test(negated, [](T p, T q) { return p <= q; }, x, y);
    }
}

/// Of operands 1 and 2.
Reg compare(Lowering& l, Type type) {
    if (!type.is_real()) return compare_integers(l, type);
    const Reg x = real_in(l, 1, type), y = real_in(l, 2, type);
    return by_precision(type, [&]<typename T>(T) { return compare_reals<T>(l, x, y); });
}

/// Joins a comparison with operand 3, where the instruction asks for that.
Reg joined_with_third(Lowering& l, Reg holds) {
    const std::optional<std::size_t> logic = l.take_one({"and", "or", "xor"});
    return logic ? l.logic(static_cast<Lowering::Logic>(*logic), holds, l.in(3, types::pred)) : holds;
}

void lower_setp(Lowering& l) {
    const Reg holds = compare(l, l.type());
    const ptx::Operand& target = l.operand(0);
    if (target.kind != ptx::Operand::Kind::pair) {
        l.out(joined_with_third(l, holds), types::pred);
        return;
    }
    // The second result is that of the upper elements, or else the opposite of the first.
    l.select_high(true);
    const Reg second = joined_with_third(l, l.type().packed ? compare(l, l.type()) : l.negate(holds));
    l.write(target.items[0], joined_with_third(l, holds), types::pred);
    l.write(target.items[1], second, types::pred);
}

void lower_set(Lowering& l) {
    const Type result = l.type(0), compared = l.type(1);
    // One, for a real: all bits of its exponent but the highest.
    const u32 truth = result.is_real() ? ((1U << (result.exponent_bits - 1)) - 1) << result.fraction_bits : ~0U;
    l.out(l.by_element(
              compared,
              [&] { return l.select(l.b.word(truth), l.b.word(0), joined_with_third(l, compare(l, compared))); }),
          result);
}

void lower_selp(Lowering& l) {
    l.out(l.select(l.bits(l.operand(1), l.type()), l.bits(l.operand(2), l.type()), l.in(3, types::pred)), l.type());
}

void lower_slct(Lowering& l) {
    const Reg first = l.type(1).is_real() ? l.b.test(
                                                false, [](f32 x) { return x >= 0; }, real_in(l, 3, types::f32))
                                          : l.b.test(false, [](s32 x) { return x >= 0; }, l.in(3, types::s32));
    l.out(l.select(l.bits(l.operand(1), l.type()), l.bits(l.operand(2), l.type()), first), l.type());
}

void lower_testp(Lowering& l) {
    static constexpr u32 nan = 1, infinite = 2, subnormal = 4, normal = 8;  // Zeros count as normal.
    constexpr std::array classes{subnormal | normal, infinite, infinite | subnormal | normal, nan, normal, subnormal};
    const u32 wanted = classes[l.choose({"finite", "infinite", "number", "notanumber", "normal", "subnormal"})];
    const Reg found = by_precision(l.type(), [&]<typename T>(T) {
        const auto classify = [](T x) {
            return std::isnan(x)                        ? nan
                   : std::isinf(x)                      ? infinite
                   : std::fpclassify(x) == FP_SUBNORMAL ? subnormal
                                                        : normal;
        };
        return l.b.each(classify, real_in(l, 1, l.type()));
    });
    l.out(l.b.test(false, [](u32 x, u32 y) { return (x & y) != 0; }, found, l.b.word(wanted)), types::pred);
}

constexpr std::array comparisons_table{Opcode{"setp", lower_setp}, Opcode{"set", lower_set}, Opcode{"selp", lower_selp},
                                       Opcode{"slct", lower_slct}, Opcode{"testp", lower_testp}};

}  // namespace

std::span<const Opcode> comparison_opcodes() { return comparisons_table; }

}  // namespace gridlens::emulator
