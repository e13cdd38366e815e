#pragma once

#include <optional>
#include <string_view>

#include "emulator/machine/program.hpp"

namespace gridlens::emulator {

/// A word, so that a register can hold it.
enum class Rounding : u32 { nearest, zero, down, up };

/// A PTX type.
struct Type {
    enum class Kind : u8 { predicate, bits, unsigned_integer, signed_integer, real };

    Kind kind = Kind::bits;
    u8 bits = 32;          ///< Of one element.
    u8 exponent_bits = 0;  ///< Of a real.
    u8 fraction_bits = 0;
    bool packed = false;  ///< Two elements in a register.

    bool operator==(const Type&) const = default;

    [[nodiscard]] constexpr bool is_signed() const { return kind == Kind::signed_integer; }
    [[nodiscard]] constexpr bool is_real() const { return kind == Kind::real; }
    [[nodiscard]] constexpr bool is_wide() const { return bits == 64; }
    /// A real that the processor has no arithmetic for.
    [[nodiscard]] constexpr bool is_small_real() const { return is_real() && fraction_bits < 23; }
    [[nodiscard]] constexpr u32 bytes() const { return bits / 8 * (packed ? 2 : 1); }
    [[nodiscard]] constexpr Width width() const {
        return kind == Kind::predicate ? Width::predicate : is_wide() ? Width::doubleword : Width::word;
    }
    [[nodiscard]] constexpr Type with_bits(u32 count) const { return {kind, static_cast<u8>(count)}; }
};

namespace types {

inline constexpr Type pred{Type::Kind::predicate, 1};
inline constexpr Type b32{Type::Kind::bits, 32}, b64{Type::Kind::bits, 64};
inline constexpr Type s32{Type::Kind::signed_integer, 32};
inline constexpr Type f16{Type::Kind::real, 16, 5, 10}, bf16{Type::Kind::real, 16, 8, 7};
inline constexpr Type f32{Type::Kind::real, 32, 8, 23}, f64{Type::Kind::real, 64, 11, 52};
inline constexpr Type tf32{Type::Kind::real, 32, 8, 10};
inline constexpr Type e4m3{Type::Kind::real, 8, 4, 3}, e5m2{Type::Kind::real, 8, 5, 2};

}  // namespace types

/// Empty for a word that is no type, or a type that the emulator lacks.
[[nodiscard]] std::optional<Type> type_named(std::string_view name);

}  // namespace gridlens::emulator
