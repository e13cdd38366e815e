#pragma once

#include <cmath>

#include "emulator/decode/type.hpp"

// Fused and directed arithmetic, made of plain operations that round to nearest: WebAssembly has no others.
// What is defined here does not branch, so that it vectorises.
namespace gridlens::emulator {

/// A number as the nearest double, and what is left.
struct Exact {
    f64 value, error;
};

/// The error is a NaN after an infinite operand, and the opposite infinity after an overflow.
[[nodiscard]] inline Exact exact_sum(f64 x, f64 y) {
    const bool ordered = std::abs(x) >= std::abs(y);
    const f64 sum = x + y, larger = ordered ? x : y, smaller = ordered ? y : x;
    return {sum, smaller - (sum - larger)};
}

/// Quicker, for numbers that are far from overflowing.
[[nodiscard]] inline Exact moderate_sum(f64 x, f64 y) {
    const f64 sum = x + y, y_part = sum - x;
    return {sum, (x - (sum - y_part)) + (y - y_part)};
}

/// Whether x is zero, or so far from both ends of the range that no product or error of one leaves it.
[[nodiscard]] inline bool is_moderate(f64 x) { return (std::abs(x) > 0x1p-400 && std::abs(x) < 0x1p400) || x == 0; }

/// Dekker's product, from halves of 26 bits.
[[nodiscard]] inline Exact moderate_product(f64 x, f64 y) {
    const auto upper_half = [](f64 whole) {
        const f64 spread = whole * (0x1p27 + 1);
        return spread - (spread - whole);
    };
    const f64 product = x * y, x_high = upper_half(x), x_low = x - x_high, y_high = upper_half(y), y_low = y - y_high;
    return {product, x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low};
}

/// Positive where the exact number is further from zero than its value, negative where it is nearer.
[[nodiscard]] inline f64 outward_error(Exact x) {
    return std::bit_cast<f64>(std::bit_cast<u64>(x.error) ^ (std::bit_cast<u64>(x.value) & u64{1} << 63));
}

/// Rounds towards zero, and sets the last bit if that is inexact. Rounding this again to fewer digits, in any way, is
/// like rounding the exact number.
[[nodiscard]] inline f64 to_odd(Exact x) {
    const f64 error = outward_error(x);
    return std::bit_cast<f64>((std::bit_cast<u64>(x.value) - u64{error < 0}) | u64{std::abs(error) > 0});
}

/// Moves the nearest number by a step where a directed rounding asks for that.
template <typename T>
[[nodiscard]] T stepped(T nearest, bool falls_short, bool overshoots, Rounding rounding) {
    using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
    const auto bits = std::bit_cast<Bits>(nearest);
    const Bits negative = bits >> (8 * sizeof(T) - 1);
    const Bits outwards = (negative & Bits{rounding == Rounding::down}) | (~negative & Bits{rounding == Rounding::up});
    return std::bit_cast<T>(bits + (outwards & Bits{falls_short}) - (~outwards & Bits{overshoots}));
}

[[nodiscard]] inline f64 directed(Exact x, Rounding rounding) {
    const f64 error = outward_error(x);
    return stepped(x.value, error > 0, error < 0, rounding);
}

/// `sum` is x + y. Rounding down, a sum of zero is negative unless both terms are positive.
[[nodiscard]] inline f64 with_sign_of_zero(f64 sum, f64 x, f64 y, Rounding rounding) {
    const u64 sign = (std::bit_cast<u64>(x) | std::bit_cast<u64>(y)) & u64{rounding == Rounding::down} << 63;
    return std::bit_cast<f64>(std::bit_cast<u64>(sum) | (sign & -u64{sum == 0}));
}

// For results of single precision or less.

/// The sum of numbers that are far from overflowing, ready to be rounded to a narrower format.
[[nodiscard]] inline f64 sum_for_narrowing(f64 x, f64 y, Rounding rounding) {
    return with_sign_of_zero(to_odd(moderate_sum(x, y)), x, y, rounding);
}

[[nodiscard]] inline f32 to_single(f64 x, Rounding rounding) {
    const auto nearest = static_cast<f32>(x);
    const f64 error = std::abs(x) - std::abs(f64{nearest});
    return stepped(nearest, error > 0, error < 0 && rounding != Rounding::nearest, rounding);
}

// For doubles. A `directed` function takes any rounding but to nearest.

[[nodiscard]] inline f64 directed_sum(f64 x, f64 y, Rounding rounding) {
    return with_sign_of_zero(directed(exact_sum(x, y), rounding), x, y, rounding);
}

/// x × y + z as two doubles, whose sum rounds as that does (Boldo and Melquiond). The operands must be moderate.
[[nodiscard]] inline Exact moderate_fma_terms(f64 x, f64 y, f64 z) {
    const Exact product = moderate_product(x, y), sum = moderate_sum(product.value, z);
    return {sum.value, to_odd(moderate_sum(sum.error, product.error))};
}

[[nodiscard]] inline f64 moderate_fma(f64 x, f64 y, f64 z) {
    const auto [high, low] = moderate_fma_terms(x, y, z);
    return high - (0 - low);  // Which keeps the sign of a zero.
}

[[nodiscard]] inline f64 moderate_directed_fma(f64 x, f64 y, f64 z, Rounding rounding) {
    const auto [high, low] = moderate_fma_terms(x, y, z);
    const f64 inexact = directed_sum(high, low, rounding), exact = with_sign_of_zero(high, x * y, z, rounding);
    return low == 0 ? exact : inexact;
}

/// `nearest` stands for whole / divisor, where those two are moderate: a quotient, or a root that is its own divisor.
[[nodiscard]] inline f64 moderate_directed_ratio(f64 nearest, f64 whole, f64 divisor, Rounding rounding) {
    const Exact product = moderate_product(std::abs(nearest), std::abs(divisor));
    const f64 remainder = std::abs(whole) - product.value - product.error;
    return stepped(nearest, remainder > 0, remainder < 0, rounding);
}

// The same for any operands, a lane at a time.

[[nodiscard]] f64 general_fma(f64 x, f64 y, f64 z, Rounding rounding);
[[nodiscard]] f64 general_directed_ratio(f64 nearest, f64 whole, f64 divisor, Rounding rounding);

}  // namespace gridlens::emulator
