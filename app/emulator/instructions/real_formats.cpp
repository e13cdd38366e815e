#include <algorithm>

#include "emulator/instructions/reals.hpp"

namespace gridlens::emulator {
namespace {

constexpr int bias_of(Type format) { return (1 << (format.exponent_bits - 1)) - 1; }
constexpr u32 sign_of(Type format) { return 1U << (format.exponent_bits + format.fraction_bits); }
constexpr u32 nan_of(Type format) { return sign_of(format) - 1; }
/// e4m3 has no infinity: all its codes but the NaN are numbers.
constexpr bool has_infinity(Type format) { return format.exponent_bits != types::e4m3.exponent_bits; }
constexpr u32 first_non_number(Type format) {
    return has_infinity(format) ? sign_of(format) - (1U << format.fraction_bits) : nan_of(format);
}

/// A format travels to a handler as a word.
u32 code_of(Type format) { return format.exponent_bits << 8 | format.fraction_bits; }
Type format_of(u32 code) { return {Type::Kind::real, 16, static_cast<u8>(code >> 8), static_cast<u8>(code)}; }

/// .ftz, which applies to single and half precision alone.
Reg flush(Lowering& l, Reg bits, Type type) {
    if (!l.take("ftz")) return bits;
    if (type == types::f32) return l.b.map([](f32 x) { return flushed(x); }, bits);
    if (!type.is_small_real() || l.instruction.opcode == "cvt") return bits;
    const u32 exponent = code_of(type) == code_of(types::f16) ? 0x7c00 : 0x7f80;
    return l.b.map([](u32 x, u32 mask) { return (x & mask) == 0 ? x & 0x8000 : x; }, bits, l.b.word(exponent));
}

}  // namespace

f64 widen(u32 bits, Type format) {
    const u32 magnitude = bits & nan_of(format), fraction_mask = (1U << format.fraction_bits) - 1;
    const u64 sign = (bits & sign_of(format)) != 0 ? u64{1} << 63 : 0;
    if (magnitude >= first_non_number(format)) {
        return std::bit_cast<f64>(sign | u64{0x7ff} << 52 |
                                  u64{magnitude & fraction_mask} << (52 - format.fraction_bits));
    }
    const u32 exponent = magnitude >> format.fraction_bits;
    const u32 significand = exponent == 0 ? magnitude : (magnitude & fraction_mask) + fraction_mask + 1;
    const u64 scale = 1023 + std::max(exponent, 1U) - bias_of(format) - format.fraction_bits;
    return significand * std::bit_cast<f64>(sign | scale << 52);
}

u32 narrow(bool negative, u64 significand, int exponent, Type format, Rounding rounding, bool finite) {
    const u32 sign = negative ? sign_of(format) : 0;
    if (significand == 0) return sign;
    exponent += static_cast<int>(std::bit_width(significand)) - 1;  // Now that of the leading bit.
    significand <<= std::countl_zero(significand);
    const int biased = std::max(exponent + bias_of(format), 1);
    const int dropped = 63 - format.fraction_bits + (biased - exponent - bias_of(format));
    const u64 kept = dropped < 64 ? significand >> dropped : 0;
    // The part that is dropped, as a fraction of the last place kept.
    const u64 rest = dropped <= 64 ? significand << (64 - dropped) : 1;

    constexpr u64 half = u64{1} << 63;
    const bool outwards = rounding == (negative ? Rounding::down : Rounding::up);
    const bool up =
        rounding == Rounding::nearest ? rest > half || (rest == half && (kept & 1) != 0) : outwards && rest != 0;
    const u64 magnitude = (static_cast<u64>(biased - 1) << format.fraction_bits) + kept + (up ? 1 : 0);
    if (magnitude < first_non_number(format)) return sign | magnitude;
    const bool overflows = !finite && (rounding == Rounding::nearest || outwards);
    return sign | (first_non_number(format) - (overflows ? 0 : 1));
}

u32 narrow(f64 value, Type format, Rounding rounding, bool finite) {
    if (std::isnan(value)) return nan_of(format);
    const auto bits = std::bit_cast<u64>(value);
    const int exponent = static_cast<int>(bits >> 52 & 0x7ff);
    const u64 significand = (bits & ((u64{1} << 52) - 1)) | (exponent != 0 ? u64{1} << 52 : 0);
    return narrow(std::signbit(value), significand, std::max(exponent, 1) - 1075, format,
                  std::isinf(value) ? Rounding::nearest : rounding, finite);
}

Reg real_in(Lowering& l, std::size_t index, Type type) {
    const Reg bits = flush(l, l.bits(l.operand(index), type), type);
    if (!type.is_small_real()) return bits;
    return l.b.each([](u32 x, u32 code) { return widen(x, format_of(code)); }, bits, l.b.word(code_of(type)));
}

Reg real_result(Lowering& l, Reg value, Type type, Rounding rounding) {
    if (l.take("sat")) {
        value = by_precision(
            type, [&]<typename T>(T) { return l.b.map([](T x) { return x > 0 ? (x < 1 ? x : T{1}) : T{0}; }, value); });
    }
    if (type.is_small_real()) {
        if (l.take("relu")) value = l.b.each([](f64 x) { return x <= 0 ? 0.0 : x; }, value);
        const auto encode = [](f64 x, u32 code, u32 mode, u32 finite) {
            return narrow(x, format_of(code), static_cast<Rounding>(mode), finite != 0);
        };
        value = l.b.each(encode, value, l.b.word(code_of(type)), l.b.word(static_cast<u32>(rounding)),
                         l.b.word(l.take("satfinite")));
    }
    return flush(l, value, type);
}

Reg integer_to_small_real(Lowering& l, Reg value, bool is_signed, Type format, Rounding rounding) {
    const auto encode = [](u64 x, u32 has_sign, u32 code, u32 mode) {
        const bool negative = has_sign != 0 && x >> 63 != 0;
        const Type target = format_of(code);
        return widen(narrow(negative, negative ? -x : x, 0, target, static_cast<Rounding>(mode)), target);
    };
    return l.b.each(encode, l.resize(value, Width::doubleword, is_signed), l.b.word(is_signed),
                    l.b.word(code_of(format)), l.b.word(static_cast<u32>(rounding)));
}

}  // namespace gridlens::emulator
