#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/portable.hpp"

namespace gridlens {

enum class Scalar : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64 };

[[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t size_of(Scalar scalar) {
    switch (scalar) {
        case Scalar::u8:
        case Scalar::i8: return 1;
        case Scalar::u16:
        case Scalar::i16:
        case Scalar::f16:
        case Scalar::bf16: return 2;
        case Scalar::u32:
        case Scalar::i32:
        case Scalar::f32: return 4;
        default: return 8;
    }
}

[[nodiscard]] constexpr bool is_real(Scalar scalar) { return scalar >= Scalar::f16; }

/// "f32".
[[nodiscard]] std::string_view name_of(Scalar scalar);
[[nodiscard]] std::optional<Scalar> scalar_named(std::string_view name);

[[nodiscard]] double load_scalar(Scalar scalar, const std::byte* from);

/// Stores the nearest value that the type has.
void store_scalar(Scalar scalar, std::byte* to, double value);

/// Stores a number typed by a user, with 64-bit integers exact. False if it is no number or the type cannot hold it.
[[nodiscard]] bool parse_scalar(Scalar scalar, std::byte* to, std::string_view text);

/// The shortest text that reads back as the same value.
[[nodiscard]] std::string scalar_text(Scalar scalar, const std::byte* from);

}  // namespace gridlens
