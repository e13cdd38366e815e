#include <algorithm>

#include "emulator/instructions/arithmetic.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"
#include "emulator/instructions/rounding.hpp"

namespace gridlens::emulator {
namespace {

/// The nearest value that the integer type `to` has.
Reg saturate(Lowering& l, Reg value, bool is_signed, Type to) {
    const u64 highest = ~u64{0} >> (64 - to.bits + (to.is_signed() ? 1 : 0));
    const u64 lowest = to.is_signed() ? ~highest : 0;
    Builder& b = l.b;
    if (b.width(value) == Width::word && to.bits < 32) {
        if (!is_signed) return b.map([](u32 x, u32 high) { return x < high ? x : high; }, value, b.word(highest));
        return b.map([](s32 x, s32 low, s32 high) { return x < low    ? low
                                                           : x > high ? high
                                                                      : x; }, value,
                     b.word(lowest), b.word(highest));
    }
    const auto clamp = [](u64 x, u32 has_sign, s64 low, u64 high) {
        const auto as_signed = static_cast<s64>(x);
        return has_sign != 0 && as_signed < 0 ? static_cast<u64>(std::max(as_signed, low)) : std::min(x, high);
    };
    const Reg clamped = b.each(clamp, l.resize(value, Width::doubleword, is_signed), b.word(is_signed),
                               b.constant(Width::doubleword, lowest), b.constant(Width::doubleword, highest));
    return l.resize(clamped, to.width());
}

Reg integer_to_integer(Lowering& l, Type to, Type from) {
    const Reg value = l.in(1, from);
    if (l.take("sat")) return saturate(l, value, from.is_signed(), to);
    const Reg resized = l.resize(value, to.width(), from.is_signed());
    const bool fits = from.bits < to.bits && (to.is_signed() || !from.is_signed());
    return fits ? resized : l.extend(resized, to);
}

template <typename Integer>
Exact exact_integer(Integer x) {
    return moderate_sum(static_cast<f64>(x >> 32) * 0x1p32, static_cast<u32>(x));
}

Reg integer_to_real(Lowering& l, Type to, Type from) {
    const Reg value = l.in(1, from);
    const Rounding rounding = l.take_rounding();
    if (to.is_small_real()) return real_result(l, integer_to_small_real(l, value, from.is_signed(), to, rounding), to);
    const Arithmetic arithmetic{l.b, to, rounding};
    const auto convert = [&]<typename Integer>(Integer) {
        const auto nearest = [&]<typename Real>(Real) {
            const auto cast = [](Integer x) { return static_cast<Real>(x); };
            if constexpr (sizeof(Integer) == 8) {
                return l.b.each(cast, value);
            } else {
                return l.b.map(cast, value);
            }
        };
        if (rounding == Rounding::nearest) return by_precision(to, nearest);
        if constexpr (sizeof(Integer) == 4) {
            return to.is_wide() ? nearest(f64{}) : arithmetic.narrowed(nearest(f64{}));
        } else {
            const auto round = [](Integer x, Rounding way) { return directed(exact_integer(x), way); };
            if (to.is_wide()) return l.b.each(round, value, arithmetic.mode());
            return arithmetic.narrowed(l.b.each([](Integer x) { return to_odd(exact_integer(x)); }, value));
        }
    };
    return real_result(l, by_integer_type(from.bits < 32 ? types::s32 : from, convert), to);
}

template <typename T>
Reg round_to_whole(Lowering& l, Reg value, Rounding rounding) {
    switch (rounding) {
        case Rounding::nearest: return l.b.map([](T x) { return canonical(std::nearbyint(x)); }, value);
        case Rounding::zero: return l.b.map([](T x) { return canonical(std::trunc(x)); }, value);
        case Rounding::down: return l.b.map([](T x) { return canonical(std::floor(x)); }, value);
        default: return l.b.map([](T x) { return canonical(std::ceil(x)); }, value);
    }
}

std::optional<Rounding> take_whole_rounding(Lowering& l) {
    const std::optional<std::size_t> mode = l.take_one({"rni", "rzi", "rmi", "rpi"});
    return mode ? std::optional(static_cast<Rounding>(*mode)) : std::nullopt;
}

/// Truncates and saturates; a NaN gives the lowest value.
template <typename Integer, typename Real>
Integer truncated(Real x) {
    using Limits = std::numeric_limits<Integer>;
    constexpr Integer top_bit = Limits::max() / 2 + 1;
    constexpr auto lowest = static_cast<Real>(Limits::min()), beyond = static_cast<Real>(top_bit) * 2;
    const Real above = x > lowest ? x : lowest;
    const auto inside = static_cast<Integer>(above < beyond ? above : 0);
    return x >= beyond ? Limits::max() : inside;
}

Reg real_to_integer(Lowering& l, Type to, Type from) {
    l.take("sat");
    const std::optional<Rounding> rounding = take_whole_rounding(l);
    if (!rounding) Lowering::refuse();
    const Reg value = real_in(l, 1, from);
    const Reg of_nan = l.b.constant(to.width(), from.is_wide() || to.is_wide() ? u64{1} << (to.bits - 1) : 0);
    const Reg result = by_precision(from, [&]<typename Real>(Real) {
        const Reg whole = *rounding == Rounding::zero ? value : round_to_whole<Real>(l, value, *rounding);
        return by_integer_type(to, [&]<typename Integer>(Integer) {
            const auto convert = [](Real x, Integer nan) { return std::isnan(x) ? nan : truncated<Integer>(x); };
            if constexpr (sizeof(Integer) == 8) {
                return l.b.each(convert, whole, of_nan);
            } else {
                return l.b.map(convert, whole, to.is_signed() ? l.extend(of_nan, to) : of_nan);
            }
        });
    });
    return to.bits < 32 ? saturate(l, result, to.is_signed(), to) : result;
}

Reg to_tf32(Lowering& l) {
    constexpr u32 dropped = types::f32.fraction_bits - types::tf32.fraction_bits;
    Reg value = l.in(1, types::f32);
    // Ties go away from zero once the lowest bit is set.
    if (l.take("rna")) value = l.b.each([](u32 x) { return std::isfinite(std::bit_cast<f32>(x)) ? x | 1 : x; }, value);
    const Reg bits = real_result(l, l.b.map([](f32 x) { return f64{x}; }, value), types::tf32, l.take_rounding());
    return l.b.each([](u32 x) { return x << dropped; }, bits);
}

Reg real_to_real(Lowering& l, Type to, Type from, std::size_t source) {
    if (to == types::tf32) return to_tf32(l);
    Reg value = real_in(l, source, from);
    const Rounding rounding = l.take_rounding();
    if (const std::optional<Rounding> whole = take_whole_rounding(l)) {
        value = by_precision(from, [&]<typename T>(T) { return round_to_whole<T>(l, value, *whole); });
    }
    if (from == types::f32 && to != types::f32) {
        value = l.b.map([](f32 x) { return f64{x}; }, value);
    } else if (to == types::f32 && from == types::bf16) {
        value = l.pack(l.b.word(0), l.bits(l.operand(source), from), from.bits);
    } else if (to == types::f32 && from.is_small_real()) {
        value = l.b.map([](f64 x) { return canonical(static_cast<f32>(x)); }, value);
    } else if (to == types::f32 && from == types::f64) {
        value = rounding == Rounding::nearest ? l.b.map([](f64 x) { return static_cast<f32>(x); }, value)
                                              : l.b.map_fixed([](f64 x, Rounding way) { return to_single(x, way); },
                                                              value, l.b.word(static_cast<u32>(rounding)));
    } else if (to == types::f32 && l.instruction.has("ftz")) {
        value = l.b.map([](f32 x) { return canonical(x); }, value);
    }
    return real_result(l, value, to, rounding);
}

/// cvt.pack: two saturated words side by side, below what is left of a third.
Reg pack_integers(Lowering& l, Type to) {
    l.take("sat");
    if (to.bits > 16) Lowering::refuse();
    const Reg high = saturate(l, l.in(1, types::s32), true, to), low = saturate(l, l.in(2, types::s32), true, to);
    const Reg pair = l.pack(low, high, to.bits);
    return to.bits == 16 ? pair : l.pack(pair, l.in(3, types::b32), 2 * to.bits);
}

void lower_cvt(Lowering& l) {
    const Type to = l.type(0), from = l.type(1);
    if (l.take("pack")) {
        l.out(pack_integers(l, to), types::b32);
    } else if (to.is_real() && from.is_real()) {
        // Of two separate operands, the first goes to the upper element.
        std::size_t source = to.packed && !from.packed ? 2 : 1;
        l.out(l.by_element(to, [&] { return real_to_real(l, to, from, std::exchange(source, 1)); }), to);
    } else if (from.is_real()) {
        l.out(real_to_integer(l, to, from), to);
    } else {
        l.out(to.is_real() ? integer_to_real(l, to, from) : integer_to_integer(l, to, from), to);
    }
}

constexpr std::array conversions_table{Opcode{"cvt", lower_cvt}};

}  // namespace

std::span<const Opcode> conversion_opcodes() { return conversions_table; }

}  // namespace gridlens::emulator
