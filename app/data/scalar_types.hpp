#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/bytes.hpp"
#include "data/scalar.hpp"

// The C++ type of each Scalar, for loops that should choose their type once.
namespace gridlens {

/// WebAssembly has no _Float16.
struct HalfFloat {
    std::uint16_t bits = 0;

    HalfFloat() = default;
    explicit HalfFloat(double value) : bits(std::signbit(value) ? 0x8000 : 0) {
        const double size = std::abs(value);
        if (size < 65520) {
            const int exponent = std::max(std::ilogb(size), -14);
            bits |= ((exponent + 14) << 10) + static_cast<int>(std::rint(std::ldexp(size, 10 - exponent)));
        } else {
            bits |= std::isnan(value) ? 0x7e00 : 0x7c00;
        }
    }
    explicit operator double() const {
        const std::uint32_t wide = (bits & 0x8000U) << 16 | (bits & 0x7fffU) << 13;
        const bool finite = (bits & 0x7c00) != 0x7c00;
        return finite ? std::bit_cast<float>(wide) * 0x1p112 : std::bit_cast<float>(wide | 0x7f80'0000);
    }
};

struct BrainFloat {
    std::uint16_t bits = 0;

    BrainFloat() = default;
    explicit BrainFloat(double value) {
        const auto wide = std::bit_cast<std::uint32_t>(static_cast<float>(value));
        bits = std::isnan(value) ? 0x7fff : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
    }
    explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

/// Calls `visit` with a value of the scalar's C++ type.
template <typename Visit>
decltype(auto) visit_scalar(Scalar scalar, const Visit& visit) {
    switch (scalar) {
        case Scalar::u8: return visit(std::uint8_t{});
        case Scalar::i8: return visit(std::int8_t{});
        case Scalar::u16: return visit(std::uint16_t{});
        case Scalar::i16: return visit(std::int16_t{});
        case Scalar::u32: return visit(std::uint32_t{});
        case Scalar::i32: return visit(std::int32_t{});
        case Scalar::u64: return visit(std::uint64_t{});
        case Scalar::i64: return visit(std::int64_t{});
        case Scalar::f16: return visit(HalfFloat{});
        case Scalar::bf16: return visit(BrainFloat{});
        case Scalar::f32: return visit(float{});
        default: return visit(double{});
    }
}

/// The nearest value that T has; 0 for a NaN where it has none.
template <typename T>
[[nodiscard]] T nearest(double value) {
    if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        if (value >= static_cast<double>(Limits::max())) return Limits::max();
        if (value <= static_cast<double>(Limits::min())) return Limits::min();
        return std::isnan(value) ? 0 : static_cast<T>(std::rint(value));
    } else {
        return static_cast<T>(value);
    }
}

}  // namespace gridlens
