#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

// Elementary functions that give the same bits on every platform, which those of the C libraries do not. Each takes a
// value that a float can hold, and is right to 13 digits within a float's range. Loops of them vectorise,
// but for sin and cos. They must be compiled with -ffp-contract=off.
namespace gridlens::elementary {
namespace detail {

/// The sum of coefficient(i) × x^i, for each i below Terms.
template <int Terms, typename Coefficient>
[[nodiscard, gnu::always_inline]] inline double series(double x, Coefficient /*coefficient*/) {
    return [x]<int... I>(std::integer_sequence<int, I...>) {
        constexpr std::array<double, Terms> from_last{Coefficient{}(Terms - 1 - I)...};
        double sum = from_last[0];
        ((sum = I == 0 ? sum : sum * x + from_last[I]), ...);
        return sum;
    }(std::make_integer_sequence<int, Terms>{});
}

[[nodiscard]] constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

/// Adding this rounds a small number to a whole one, which the sum's lowest bits then hold.
inline constexpr double rounder = 0x1.8p52;

/// 2^x is scale × (1 + excess).
struct Power {
    double scale, excess;
};

[[nodiscard, gnu::always_inline]] inline Power power_of_two(double x) {
    x = x < -1000 ? -1000 : x;
    x = x > 1000 ? 1000 : x;
    const double whole = x + rounder, rest = (x - (whole - rounder)) * std::numbers::ln2;
    return {std::bit_cast<double>((std::bit_cast<std::uint64_t>(whole) + 1023) << 52),
            rest * series<11>(rest, [](int i) { return 1 / factorial(i + 1); })};
}

/// 2 / π, in pieces so short that the product of each with a float is exact.
inline constexpr std::array two_over_pi{0x28be60dp-26,  0x2e4e441p-52,  0x14a7f09p-78,  0x357d1f5p-104,
                                        0x0d37703p-130, 0x1b62959p-156, 0x24f10e4p-182, 0x041fe51p-208};

/// sin(x + quarters × π / 2). More pieces serve a larger x.
template <std::size_t Pieces>
[[nodiscard, gnu::always_inline]] inline double shifted_sine(double x, double quarters) {
    double rest = 0;  // Of a quarter turn.
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Pieces; ++i) {
        const double part = x * two_over_pi[i];
        rest += Pieces == two_over_pi.size() ? part - 4 * std::rint(part / 4) : part;
        const double whole = rest + rounder - rounder;
        quarters += whole;
        rest -= whole;
    }
    const double angle = rest * (std::numbers::pi / 2), square = -(angle * angle);
    const auto sine =
        std::bit_cast<std::uint64_t>(angle * series<7>(square, [](int i) { return 1 / factorial(2 * i + 1); }));
    const auto cosine = std::bit_cast<std::uint64_t>(series<8>(square, [](int i) { return 1 / factorial(2 * i); }));
    const auto quadrant = std::bit_cast<std::uint64_t>(quarters + rounder);
    return std::bit_cast<double>((sine ^ ((sine ^ cosine) & -(quadrant & 1))) ^ quadrant >> 1 << 63);
}

}  // namespace detail

[[nodiscard, gnu::always_inline]] inline double exp2(double x) {
    const auto [scale, excess] = detail::power_of_two(x);
    return scale * (1 + excess);
}

[[nodiscard]] inline double exp(double x) { return exp2(x * std::numbers::log2e); }

[[nodiscard, gnu::always_inline]] inline double tanh(double x) {
    const auto [scale, excess] = detail::power_of_two(std::abs(x) * (2 * std::numbers::log2e));
    const double less_one = scale * excess + (scale - 1);
    return std::copysign(less_one / (less_one + 2), x);
}

[[nodiscard, gnu::always_inline]] inline double log2(double x) {
    // x is 2^exponent × fraction, with the fraction between √½ and √2.
    constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const std::uint64_t biased = (bits + one - std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2)) >> 52;
    const double exponent =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(detail::rounder) + biased) - (detail::rounder + 1023);
    const auto fraction = std::bit_cast<double>(bits + one - (biased << 52));
    const double ratio = (fraction - 1) / (fraction + 1);
    const double sum = detail::series<9>(ratio * ratio, [](int i) { return 2 * std::numbers::log2e / (2 * i + 1); });

    using Limits = std::numeric_limits<double>;
    const double positive = x < Limits::infinity() ? exponent + ratio * sum : x;
    const double other = x == 0 ? -Limits::infinity() : Limits::quiet_NaN();
    return x > 0 ? positive : other;
}

/// The angles that the quicker forms of sin and cos serve.
[[nodiscard]] inline bool is_small_angle(double x) { return std::abs(x) < 0x1p20; }

[[nodiscard, gnu::always_inline]] inline double small_sin(double x) {
    const double sine = detail::shifted_sine<4>(x, 0);
    return x == 0 ? x : sine;
}
[[nodiscard, gnu::always_inline]] inline double small_cos(double x) { return detail::shifted_sine<4>(x, 1); }

[[nodiscard]] inline double sin(double x) {
    return is_small_angle(x) ? small_sin(x) : detail::shifted_sine<detail::two_over_pi.size()>(x, 0);
}
[[nodiscard]] inline double cos(double x) {
    return is_small_angle(x) ? small_cos(x) : detail::shifted_sine<detail::two_over_pi.size()>(x, 1);
}

}  // namespace gridlens::elementary
