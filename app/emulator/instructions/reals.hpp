#pragma once

#include <cmath>
#include <limits>

#include "emulator/decode/lowering.hpp"

// The GPU's rules for floating-point numbers, and the formats that the processor lacks.
namespace gridlens::emulator {

/// Single-precision arithmetic gives one NaN only; double precision passes an operand's on, as the processor does.
[[nodiscard]] inline f32 canonical(f32 x) { return std::isnan(x) ? std::bit_cast<f32>(0x7fff'ffff) : x; }
[[nodiscard]] inline f64 canonical(f64 x) { return x; }

/// A subnormal becomes a zero of its sign.
template <typename T>
[[nodiscard]] T flushed(T x) {
    return std::abs(x) < std::numeric_limits<T>::min() ? std::copysign(T{0}, x) : x;
}

/// These pass over a NaN, and hold -0 to be less than +0.
template <typename T>
[[nodiscard]] T least(T x, T y) {
    using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
    const T equal = std::bit_cast<T>(std::bit_cast<Bits>(x) | std::bit_cast<Bits>(y));
    return std::isnan(x) ? y : x == y ? equal : y < x ? y : x;
}
template <typename T>
[[nodiscard]] T greatest(T x, T y) {
    return -least(-x, -y);
}

/// The exact value of the lowest bits, in a format of less than single precision.
[[nodiscard]] f64 widen(u32 bits, Type format);

/// The bits of ±significand × 2^exponent in such a format. With `finite`, what is too large becomes its largest number.
[[nodiscard]] u32 narrow(bool negative, u64 significand, int exponent, Type format, Rounding rounding,
                         bool finite = false);
[[nodiscard]] u32 narrow(f64 value, Type format, Rounding rounding, bool finite = false);

/// An operand as a float or a double, flushed by .ftz. Smaller formats come as doubles.
[[nodiscard]] Reg real_in(Lowering& l, std::size_t index, Type type);
/// Undoes that for a result, with .ftz, .sat, .relu and .satfinite applied.
[[nodiscard]] Reg real_result(Lowering& l, Reg value, Type type, Rounding rounding = Rounding::nearest);

/// An integer rounded once, to a number of a small format, as a double.
[[nodiscard]] Reg integer_to_small_real(Lowering& l, Reg value, bool is_signed, Type format, Rounding rounding);

/// Calls `function` with an f32 or an f64, whichever real_in gives.
template <typename Function>
[[nodiscard]] Reg by_precision(Type type, Function function) {
    return type == types::f32 ? function(f32{}) : function(f64{});
}

}  // namespace gridlens::emulator
