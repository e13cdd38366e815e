#include <algorithm>

#include "emulator/instructions/families.hpp"

namespace gridlens::emulator {
namespace {

using Logic = Lowering::Logic;

/// The lowest `count` bits.
constexpr u64 low_bits(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

/// The operand as 64 bits, so that one function serves a rare instruction at both widths.
Reg wide_in(Lowering& l, std::size_t index) {
    return l.resize(l.in(index, l.type()), Width::doubleword, l.type().is_signed());
}

template <Logic Operation>
void lower_logic(Lowering& l) {
    const Reg x = l.bits(l.operand(1), l.type());
    l.out(l.logic(Operation, x, l.bits(l.operand(2), l.type())), l.type());
}

void lower_not(Lowering& l) {
    l.out(l.logic(Logic::one, l.bits(l.operand(1), l.type()), l.b.constant(l.type().width(), ~u64{0})), l.type());
}

void lower_cnot(Lowering& l) {
    l.out(l.b.each([](u64 x) { return u32{x == 0}; }, wide_in(l, 1)), l.type());
}

/// A shift by the width or more shifts everything out.
void lower_shl(Lowering& l) {
    const Reg value = l.bits(l.operand(1), l.type()), count = l.in(2, types::b32);
    l.out(by_width(l.type(),
                   [&]<typename T>(T) {
                       constexpr u32 bits = 8 * sizeof(T);
                       return l.b.map_shift([](T x, u32 n) -> T { return x << (T{n} & (bits - 1)) & -T{n < bits}; },
                                            value, count);
                   }),
          l.type());
}

void lower_shr(Lowering& l) {
    const Reg value = l.in(1, l.type()), count = l.in(2, types::b32);
    l.out(by_integer_type(l.type(),
                          [&]<typename T>(T) {
                              const auto shift = [](T x, u32 n) -> T {
                                  constexpr u32 last = 8 * sizeof(T) - 1;
                                  const T shifted = x >> static_cast<T>(n < last ? n : last);
                                  return std::is_signed_v<T> ? shifted : shifted & -static_cast<T>(n <= last);
                              };
                              return l.b.map_shift(shift, value, count);
                          }),
          l.type());
}

void lower_shf(Lowering& l) {
    const bool clamps = l.choose({"wrap", "clamp"}) == 1;
    const Reg asked = l.in(3, types::b32);
    const Reg count =
        clamps ? l.b.map([](u32 n) { return n < 32 ? n : 32; }, asked) : l.logic(Logic::both, asked, l.b.word(31));
    const Reg low = l.in(1, types::b32), high = l.in(2, types::b32);
    const auto left = [](u32 x, u32 y, u32 n) { return n == 0 ? y : n >= 32 ? x : y << n | x >> (32 - n); };
    const auto right = [](u32 x, u32 y, u32 n) { return n == 0 ? x : n >= 32 ? y : x >> n | y << (32 - n); };
    l.out(l.choose({"l", "r"}) == 0 ? l.b.map_shift(left, low, high, count) : l.b.map_shift(right, low, high, count),
          types::b32);
}

void lower_lop3(Lowering& l) {
    const auto look_up = [](u32 x, u32 y, u32 z, u32 table) {
        u32 result = 0;
#pragma GCC unroll 8
        for (u32 row = 0; row < 8; ++row) {
            result |=
                ((row & 4) != 0 ? x : ~x) & ((row & 2) != 0 ? y : ~y) & ((row & 1) != 0 ? z : ~z) & -(table >> row & 1);
        }
        return result;
    };
    const auto in = [&](std::size_t index) { return l.in(index, types::b32); };
    l.out(l.b.map(look_up, in(1), in(2), in(3), in(4)), types::b32);
}

void lower_popc(Lowering& l) {
    l.out(l.b.each([](u64 x) { return std::popcount(x); }, wide_in(l, 1)), types::b32);
}

void lower_clz(Lowering& l) {
    const auto zeros = [](u64 x, u32 bits) { return bits - static_cast<u32>(std::bit_width(x)); };
    l.out(l.b.each(zeros, wide_in(l, 1), l.b.word(l.type().bits)), types::b32);
}

void lower_bfind(Lowering& l) {
    const auto find = [](u64 x, u32 is_signed, u32 bits_if_shift) {
        const auto length = static_cast<u32>(std::bit_width(is_signed != 0 && x >> 63 != 0 ? ~x : x));
        return length == 0 || bits_if_shift == 0 ? length - 1 : bits_if_shift - length;
    };
    const Reg bits = l.b.word(l.take("shiftamt") ? l.type().bits : 0);
    l.out(l.b.each(find, wide_in(l, 1), l.b.word(l.type().is_signed()), bits), types::b32);
}

void lower_brev(Lowering& l) {
    const auto reverse = [](u64 x, u32 bits) {
        x = (x & 0x5555'5555'5555'5555) << 1 | (x >> 1 & 0x5555'5555'5555'5555);
        x = (x & 0x3333'3333'3333'3333) << 2 | (x >> 2 & 0x3333'3333'3333'3333);
        x = (x & 0x0f0f'0f0f'0f0f'0f0f) << 4 | (x >> 4 & 0x0f0f'0f0f'0f0f'0f0f);
        return u64{__builtin_bswap64(x)} >> (64 - bits);
    };
    l.out(l.b.each(reverse, wide_in(l, 1), l.b.word(l.type().bits)), l.type());
}

void lower_bfe(Lowering& l) {
    const auto extract = [](u64 x, u32 position, u32 length, u32 is_signed) {
        position &= 0xff;
        length &= 0xff;
        // Past the top, a signed value goes on with its sign and an unsigned one with zeros.
        const u64 shifted = is_signed != 0  ? static_cast<u64>(static_cast<s64>(x) >> std::min(position, 63U))
                            : position < 64 ? x >> position
                                            : 0;
        const bool negative = is_signed != 0 && length != 0 && (shifted >> std::min(length - 1, 63U) & 1) != 0;
        return negative ? shifted | ~low_bits(length) : shifted & low_bits(length);
    };
    const Reg is_signed = l.b.word(l.type().is_signed());
    l.out(l.b.each(extract, wide_in(l, 1), l.in(2, types::b32), l.in(3, types::b32), is_signed), l.type());
}

void lower_bfi(Lowering& l) {
    const auto insert = [](u64 field, u64 into, u32 position, u32 length) {
        position &= 0xff;
        if (position >= 64) return into;
        const u64 mask = low_bits(length & 0xff) << position;
        return (into & ~mask) | (field << position & mask);
    };
    l.out(l.b.each(insert, wide_in(l, 1), wide_in(l, 2), l.in(3, types::b32), l.in(4, types::b32)), l.type());
}

/// An operand that counts bits of a word, as .wrap or .clamp limits it.
Reg bit_count(Lowering& l, std::size_t index) {
    const Reg count = l.in(index, types::b32);
    return l.choose({"wrap", "clamp"}) == 0 ? l.logic(Logic::both, count, l.b.word(31))
                                            : l.b.each([](u32 n) { return std::min(n, 32U); }, count);
}

void lower_bmsk(Lowering& l) {
    const auto mask = [](u32 position, u32 length) { return static_cast<u32>(low_bits(length) << position); };
    l.out(l.b.each(mask, bit_count(l, 1), bit_count(l, 2)), types::b32);
}

void lower_szext(Lowering& l) {
    const auto extend = [](u32 x, u32 length, u32 is_signed) {
        const auto mask = static_cast<u32>(low_bits(length));
        return is_signed != 0 && (x & (mask ^ mask >> 1)) != 0 ? x | ~mask : x & mask;
    };
    l.out(l.b.each(extend, l.in(1, types::b32), bit_count(l, 2), l.b.word(l.type().is_signed())), types::b32);
}

/// The position of the offset-th set bit, counted from `base` upwards or downwards.
void lower_fns(Lowering& l) {
    const auto find = [](u32 mask, u32 base, s32 offset) {
        if (offset == 0) return base < 32 && has_lane(mask, base) ? base : ~0U;
        const s32 step = offset > 0 ? 1 : -1;
        for (u32 at = base; at < 32; at += step) {
            if (has_lane(mask, at)) offset -= step;
            if (offset == 0) return at;
        }
        return ~0U;
    };
    l.out(l.b.each(find, l.in(1, types::b32), l.in(2, types::b32), l.in(3, types::b32)), types::b32);
}

void lower_prmt(Lowering& l) {
    Reg selectors = l.in(3, types::b32);
    if (const std::optional<std::size_t> mode = l.take_one({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
        // Each mode is four sets of selectors, one for each value of the operand's two lowest bits.
        constexpr std::array<u64, 6> tables{0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                            0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
        selectors = l.b.each([](u32 choice, u64 table) { return static_cast<u32>(table >> (choice & 3) * 16); },
                             selectors, l.b.constant(Width::doubleword, tables[*mode]));
    }
    const auto permute = [](u32 x, u32 y, u32 choices) {
        u32 result = 0;
#pragma GCC unroll 4
        for (u32 i = 0; i < 4; ++i) {
            const u32 choice = choices >> 4 * i;
            const u32 byte = ((choice & 4) != 0 ? y : x) >> (choice & 3) * 8 & 0xff;
            result |= ((choice & 8) != 0 ? -(byte >> 7) & 0xff : byte) << 8 * i;
        }
        return result;
    };
    l.out(l.b.map_shift(permute, l.in(1, types::b32), l.in(2, types::b32), selectors), types::b32);
}

constexpr std::array bits_table{
    Opcode{"and", lower_logic<Logic::both>},
    Opcode{"or", lower_logic<Logic::either>},
    Opcode{"xor", lower_logic<Logic::one>},
    Opcode{"not", lower_not},
    Opcode{"cnot", lower_cnot},
    Opcode{"shl", lower_shl},
    Opcode{"shr", lower_shr},
    Opcode{"shf", lower_shf},
    Opcode{"lop3", lower_lop3},
    Opcode{"popc", lower_popc},
    Opcode{"clz", lower_clz},
    Opcode{"bfind", lower_bfind},
    Opcode{"brev", lower_brev},
    Opcode{"bfe", lower_bfe},
    Opcode{"bfi", lower_bfi},
    Opcode{"bmsk", lower_bmsk},
    Opcode{"szext", lower_szext},
    Opcode{"fns", lower_fns},
    Opcode{"prmt", lower_prmt},
};

}  // namespace

std::span<const Opcode> bit_opcodes() { return bits_table; }

}  // namespace gridlens::emulator
