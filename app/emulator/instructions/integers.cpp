#include <algorithm>
#include <cmath>
#include <limits>

#include "emulator/instructions/families.hpp"

// Integers of 16 bits are extended and computed as words.
namespace gridlens::emulator {
namespace {

__extension__ using s128 = __int128;
__extension__ using u128 = unsigned __int128;

Reg subtract(Lowering& l, Reg x, Reg y) {
    if (l.b.width(x) == Width::word) return l.b.map([](u32 p, u32 q) { return p - q; }, x, y);
    return l.b.map([](u64 p, u64 q) { return p - q; }, x, y);
}

Reg saturating_sum(Lowering& l, Reg x, Reg y, s32 sign) {
    const auto sum = [](s32 p, s32 q, s32 factor) {
        return static_cast<s32>(std::clamp<s64>(p + s64{q} * factor, INT32_MIN, INT32_MAX));
    };
    return l.b.each(sum, x, y, l.b.word(sign));
}

/// x + y or x - y, with the carry flag read by addc, subc and madc, and set by .cc.
Reg sum_with_carry(Lowering& l, Reg x, Reg y, bool subtracts) {
    const bool reads = l.instruction.opcode.ends_with('c'), sets = l.take("cc");
    // The hardware subtracts by adding the complement, so its flag is then the opposite of a borrow.
    if (subtracts) y = l.logic(Lowering::Logic::one, y, l.b.constant(l.b.width(y), ~u64{0}));
    const Reg carry = reads ? l.scope.carry() : l.b.word(subtracts ? 1 : 0);
    const Reg sum = l.add(l.add(x, y), l.resize(carry, l.b.width(x)));
    if (sets) {
        l.b.assign(l.scope.carry(), by_width(l.type(), [&]<typename T>(T) {
                       return l.b.map([](T total, T first, u32 in) { return total == first ? in : u32{total < first}; },
                                      sum, x, carry);
                   }));
    }
    return sum;
}

Reg sum(Lowering& l, Reg x, Reg y, bool subtracts) {
    if (l.instruction.opcode.ends_with('c') || l.instruction.has("cc")) return sum_with_carry(l, x, y, subtracts);
    if (l.take("sat")) return saturating_sum(l, x, y, subtracts ? -1 : 1);
    return subtracts ? subtract(l, x, y) : l.add(x, y);
}

void lower_sum(Lowering& l) {
    const Type type = l.type();
    l.out(l.by_element(type,
                       [&] {
                           const Reg x = l.bits(l.operand(1), type);
                           return sum(l, x, l.bits(l.operand(2), type), l.instruction.opcode.starts_with("sub"));
                       }),
          type);
}

enum class Half { low, high, wide };

Reg product(Lowering& l, Half half, Type type, Reg x, Reg y) {
    if (half == Half::low || type.bits == 16) {
        const Reg low = by_width(type, [&]<typename T>(T) { return l.b.map([](T p, T q) { return p * q; }, x, y); });
        return half == Half::high ? l.bits_from(low, 16) : low;
    }
    if (type.is_wide()) {
        if (half == Half::wide) Lowering::refuse();
        return type.is_signed() ? l.b.each([](s64 p, s64 q) { return static_cast<s64>(s128{p} * q >> 64); }, x, y)
                                : l.b.each([](u64 p, u64 q) { return static_cast<u64>(u128{p} * q >> 64); }, x, y);
    }
    const Reg whole = type.is_signed() ? l.b.map([](s32 p, s32 q) { return s64{p} * q; }, x, y)
                                       : l.b.map([](u32 p, u32 q) { return u64{p} * q; }, x, y);
    return half == Half::high ? l.bits_from(whole, 32) : whole;
}

Reg product24(Lowering& l, Half half, Type type, Reg x, Reg y) {
    const auto multiply = [](u32 p, u32 q, u32 is_signed, u32 shift) {
        const auto value = [&](u32 bits) {
            return is_signed != 0 ? s64{static_cast<s32>(bits << 8) >> 8} : bits & 0xff'ffff;
        };
        return static_cast<u32>(value(p) * value(q) >> shift);
    };
    return l.b.each(multiply, x, y, l.b.word(type.is_signed()), l.b.word(half == Half::high ? 16 : 0));
}

/// mul, mad and madc, and their 24-bit forms.
void lower_product(Lowering& l) {
    const Type type = l.type();
    const std::string& opcode = l.instruction.opcode;
    const auto half = static_cast<Half>(l.choose({"lo", "hi", "wide"}));
    const Type result = half == Half::wide ? type.with_bits(2 * type.bits) : type;
    const Reg x = l.in(1, type), y = l.in(2, type);
    if (opcode == "mad" && half == Half::low && !type.is_wide() && !l.instruction.has("cc")) {
        l.out(l.b.map([](u32 p, u32 q, u32 r) { return p * q + r; }, x, y, l.in(3, type)), type);
        return;
    }
    const Reg value = opcode.ends_with("24") ? product24(l, half, type, x, y) : product(l, half, type, x, y);
    l.out(opcode.starts_with("mad") ? sum(l, value, l.in(3, result), false) : value, result);
}

/// A double holds any quotient of two words closely enough, and its division vectorises.
template <typename T>
T quotient(T x, T y) {
    if constexpr (sizeof(T) == 4) {
        const f64 whole = std::trunc(static_cast<f64>(x) / static_cast<f64>(y));
        // The sum's low word is the integer, wrapped as INT32_MIN / -1 must be.
        return static_cast<T>(std::bit_cast<u64>(whole + 0x1.8p52));
    } else if (std::is_signed_v<T> && y == static_cast<T>(-1)) {
        return static_cast<T>(-static_cast<u64>(x));
    } else {
        return y == 0 ? 0 : x / y;
    }
}

/// Division by zero gives all ones, for the remainder too.
void lower_division(Lowering& l) {
    const Type type = l.type();
    const Reg x = l.in(1, type), y = l.in(2, type);
    l.out(by_integer_type(
              type,
              [&]<typename T>(T) {
                  using Bits = std::make_unsigned_t<T>;
                  const auto divide = [](T p, T q) { return static_cast<Bits>(quotient(p, q)) | -Bits{q == 0}; };
                  const auto remainder = [](T p, T q) {
                      return (p - static_cast<Bits>(quotient(p, q)) * q) | -Bits{q == 0};
                  };
                  if constexpr (sizeof(T) == 4) {
                      return l.instruction.opcode == "div" ? l.b.map(divide, x, y) : l.b.map(remainder, x, y);
                  } else {
                      return l.instruction.opcode == "div" ? l.b.each(divide, x, y) : l.b.each(remainder, x, y);
                  }
              }),
          type);
}

Reg extremum(Lowering& l, Type type, Reg x, Reg y, bool least) {
    return by_integer_type(type, [&]<typename T>(T) {
        return least ? l.b.map([](T p, T q) { return p < q ? p : q; }, x, y)
                     : l.b.map([](T p, T q) { return p > q ? p : q; }, x, y);
    });
}

void lower_extremum(Lowering& l) {
    const Type type = l.type();
    l.out(l.by_element(type,
                       [&] {
                           const Reg x = l.in(1, type);
                           const Reg value = extremum(l, type, x, l.in(2, type), l.instruction.opcode == "min");
                           return l.take("relu") ? extremum(l, type, value, l.b.word(0), false) : value;
                       }),
          type);
}

void lower_neg(Lowering& l) { l.out(subtract(l, l.b.constant(l.type().width(), 0), l.in(1, l.type())), l.type()); }

void lower_abs(Lowering& l) {
    const Reg x = l.in(1, l.type());
    l.out(extremum(l, l.type(), x, subtract(l, l.b.constant(l.type().width(), 0), x), false), l.type());
}

Reg distance(Lowering& l, Type type, Reg x, Reg y) {
    return subtract(l, extremum(l, type, x, y, false), extremum(l, type, x, y, true));
}

void lower_sad(Lowering& l) {
    const Type type = l.type();
    l.out(l.add(distance(l, type, l.in(1, type), l.in(2, type)), l.in(3, type)), type);
}

/// dp4a and dp2a.
void lower_dot_product(Lowering& l) {
    constexpr u32 first_signed = 1, second_signed = 2, halves = 4;
    const auto dot = [](u32 x, u32 y, u32 total, u32 form) {
        const u32 bits = (form & halves) != 0 ? 16 : 8;
        const auto element = [](u32 word, u32 size, bool is_signed) {
            return is_signed ? static_cast<s32>(word << (32 - size)) >> (32 - size)
                             : static_cast<s32>(word & ((1U << size) - 1));
        };
        for (u32 i = 0; i < 32 / bits; ++i) {
            total += element(x >> i * bits, bits, (form & first_signed) != 0) *
                     element(y >> i * 8, 8, (form & second_signed) != 0);
        }
        return total;
    };
    const bool of_halves = l.instruction.opcode == "dp2a";
    const u32 form = (l.type(0).is_signed() ? first_signed : 0) | (l.type(1).is_signed() ? second_signed : 0) |
                     (of_halves ? halves : 0);
    const Reg bytes = l.bits_from(l.in(2, types::b32), of_halves ? 16 * l.choose({"lo", "hi"}) : 0);
    l.out(l.b.each(dot, l.in(1, types::b32), bytes, l.in(3, types::b32), l.b.word(form)), types::b32);
}

/// vabsdiff2 and vabsdiff4: the distance of each pair of elements, packed or, with .add, summed onto the third operand.
void lower_packed_distance(Lowering& l) {
    const u32 bits = l.instruction.opcode.ends_with('2') ? 16 : 8;
    const bool sums = l.take("add"), saturates = l.take("sat");
    const Reg x = l.in(1, types::b32), y = l.in(2, types::b32);
    Reg result = sums ? l.in(3, types::b32) : l.b.word(0);
    for (u32 at = 0; at < 32; at += bits) {
        const Reg p = l.extend(l.bits_from(x, at), l.type(1).with_bits(bits));
        const Reg q = l.extend(l.bits_from(y, at), l.type(2).with_bits(bits));
        const u32 most = saturates ? (1U << (l.type().is_signed() ? bits - 1 : bits)) - 1 : INT32_MAX;
        const Reg value = extremum(l, types::s32, distance(l, types::s32, p, q), l.b.word(most), true);
        result = sums ? l.add(result, value) : l.pack(result, value, at);
    }
    l.out(result, types::b32);
}

constexpr std::array integers_table{
    Opcode{"vabsdiff2", lower_packed_distance},
    Opcode{"vabsdiff4", lower_packed_distance},
    Opcode{"add", lower_sum},
    Opcode{"addc", lower_sum},
    Opcode{"sub", lower_sum},
    Opcode{"subc", lower_sum},
    Opcode{"mul", lower_product},
    Opcode{"mad", lower_product},
    Opcode{"madc", lower_product},
    Opcode{"mul24", lower_product},
    Opcode{"mad24", lower_product},
    Opcode{"div", lower_division},
    Opcode{"rem", lower_division},
    Opcode{"min", lower_extremum},
    Opcode{"max", lower_extremum},
    Opcode{"neg", lower_neg},
    Opcode{"abs", lower_abs},
    Opcode{"sad", lower_sad},
    Opcode{"dp4a", lower_dot_product},
    Opcode{"dp2a", lower_dot_product},
};

}  // namespace

std::span<const Opcode> integer_opcodes() { return integers_table; }

}  // namespace gridlens::emulator
