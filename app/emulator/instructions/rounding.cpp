#include "emulator/instructions/rounding.hpp"

#include <algorithm>
#include <limits>

namespace gridlens::emulator {
namespace {

__extension__ using Digits = unsigned __int128;

/// ±digits × 2^exponent. The lowest digit also stands for any that were dropped.
struct Unpacked {
    bool negative;
    Digits digits;
    int exponent;
};

constexpr int fraction_bits = 52, least_exponent = -1074;

/// A number that is finite and not zero, with 53 digits.
Unpacked unpacked(f64 x) {
    const auto bits = std::bit_cast<u64>(std::abs(x));
    const int scale = std::max(static_cast<int>(bits >> fraction_bits) - 1, 0);
    const u64 digits = bits - (static_cast<u64>(scale) << fraction_bits);
    const int shift = fraction_bits + 1 - static_cast<int>(std::bit_width(digits));
    return {std::signbit(x), digits << shift, least_exponent + scale - shift};
}

void set_exponent(Unpacked& x, int exponent) {
    const int shift = std::min(exponent - x.exponent, 127);
    x.digits = shift <= 0 ? x.digits << -shift : x.digits >> shift | Digits{x.digits << (128 - shift) != 0};
    x.exponent = exponent;
}

f64 packed(Unpacked x, Rounding rounding) {
    const auto high = static_cast<u64>(x.digits >> 64);
    const auto width = static_cast<int>(high != 0 ? 64 + std::bit_width(high) : std::bit_width<u64>(x.digits));
    const int last_place = std::max(x.exponent + width - fraction_bits - 1, least_exponent);
    set_exponent(x, last_place - 2);
    const auto kept = static_cast<u64>(x.digits >> 2), quarters = static_cast<u64>(x.digits & 3);

    const bool outwards = rounding == (x.negative ? Rounding::down : Rounding::up);
    const bool up = rounding == Rounding::nearest ? quarters + (kept & 1) > 2 : outwards && quarters != 0;
    constexpr auto infinity = std::bit_cast<u64>(std::numeric_limits<f64>::infinity());
    const u64 largest = rounding == Rounding::nearest || outwards ? infinity : infinity - 1;
    const u64 magnitude = (static_cast<u64>(last_place - least_exponent) << fraction_bits) + kept + u64{up};
    return std::bit_cast<f64>(u64{x.negative} << 63 | std::min(magnitude, largest));
}

}  // namespace

f64 general_fma(f64 x, f64 y, f64 z, Rounding rounding) {
    if (!std::isfinite(x) || !std::isfinite(y) || x == 0 || y == 0)
        return with_sign_of_zero(x * y + z, x * y, z, rounding);
    if (!std::isfinite(z)) return z + z;
    const Unpacked first = unpacked(x), second = unpacked(y);
    Unpacked sum{first.negative != second.negative, first.digits * second.digits, first.exponent + second.exponent};
    if (z == 0) return packed(sum, rounding);

    // The larger term gets 125 or 126 digits, so the other loses some only where little of the sum can cancel.
    Unpacked term = unpacked(z);
    const int exponent = std::max(sum.exponent - 20, term.exponent - 73);
    set_exponent(sum, exponent);
    set_exponent(term, exponent);
    if (sum.digits < term.digits) std::swap(sum, term);
    sum.digits = sum.negative == term.negative ? sum.digits + term.digits : sum.digits - term.digits;
    if (sum.digits == 0) return rounding == Rounding::down ? -0.0 : 0.0;
    return packed(sum, rounding);
}

f64 general_directed_ratio(f64 nearest, f64 whole, f64 divisor, Rounding rounding) {
    // Rounded away from zero, not even the least remainder is lost.
    const auto remainder = [&](Rounding way) {
        return general_fma(-std::abs(nearest), std::abs(divisor), std::abs(whole), way);
    };
    return stepped(nearest, remainder(Rounding::up) > 0, remainder(Rounding::down) < 0, rounding);
}

}  // namespace gridlens::emulator
