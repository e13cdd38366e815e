#include "emulator/instructions/reals.hpp"

#include "data/elementary.hpp"
#include "emulator/instructions/arithmetic.hpp"
#include "emulator/instructions/families.hpp"

// Half-precision results are computed as doubles and rounded once more, which gives the correctly rounded result.
// Approximate instructions are computed exactly; the GPU's differ from that by their stated error.
namespace gridlens::emulator {
namespace {

/// Lowers an instruction of `Count` operands that `function` computes from floats or doubles.
template <std::size_t Count, typename Function>
void lower_real(Lowering& l, Function function) {
    const Type type = l.type();
    const Rounding rounding = l.take_rounding();
    l.take_one({"approx", "full"});
    const auto element = [&] {
        std::array<Reg, Count> in;
        for (std::size_t i = 0; i < Count; ++i) in[i] = real_in(l, 1 + i, type);
        Reg value = by_precision(
            type, [&](auto zero) { return std::apply([&](auto... x) { return function(zero, x...); }, in); });
        if (l.instruction.has("ftz") && (l.instruction.has("f16") || l.instruction.has("f16x2"))) {
            // Below this, rounding at full precision does not reach the least normal half.
            value = l.b.each([](f64 x) { return std::abs(x) < 0x1p-14 - 0x1p-26 ? std::copysign(0.0, x) : x; }, value);
        }
        return real_result(l, value, type, rounding);
    };
    l.out(l.by_element(type, element), type);
}

Arithmetic arithmetic_of(Lowering& l) {
    return {l.b, l.type(), l.take_rounding(), l.type() == types::f32 && l.instruction.has("ftz")};
}

template <std::size_t Count, auto Operation>
void lower_arithmetic(Lowering& l) {
    lower_real<Count>(l, [&](auto, auto... operands) { return (arithmetic_of(l).*Operation)(operands...); });
}

void lower_div(Lowering& l) {
    if (!l.instruction.has("approx")) {
        lower_arithmetic<2, &Arithmetic::quotient>(l);
        return;
    }
    // It multiplies by a reciprocal, which is flushed for the largest divisors.
    lower_real<2>(l, [&](auto, Reg x, Reg y) {
        return l.b.map(
            [](f32 p, f32 q) { return canonical(std::abs(q) > 0x1p126F ? p * std::copysign(0.0F, q) : p / q); }, x, y);
    });
}

/// The double-precision .approx.ftz instructions look at and give only the upper word.
template <typename Precise>
bool lower_coarse_double(Lowering& l, Precise /*precise*/) {
    if (l.type() != types::f64 || !l.instruction.has("approx") || !l.instruction.has("ftz")) return false;
    lower_real<1>(l, [&](auto, Reg x) {
        const auto coarse = [](u64 bits) {
            constexpr u64 upper = ~u64{0} << 32;
            const f64 value = flushed(Precise{}(flushed(std::bit_cast<f64>(bits & upper))));
            return std::isnan(value) ? upper >> 1 & upper : std::bit_cast<u64>(value) & upper;
        };
        return l.b.each(coarse, x);
    });
    return true;
}

void lower_rcp(Lowering& l) {
    if (lower_coarse_double(l, [](f64 x) { return 1 / x; })) return;
    lower_real<1>(l, [&]<typename T>(T, Reg x) {
        const Reg one = l.b.constant(width_of<T>, sizeof(T) == 4 ? std::bit_cast<u32>(1.0F) : std::bit_cast<u64>(1.0));
        return Arithmetic{l.b, l.type(), l.take_rounding()}.quotient(one, x);
    });
}

void lower_rsqrt(Lowering& l) {
    if (lower_coarse_double(l, [](f64 x) { return 1 / std::sqrt(x); })) return;
    lower_real<1>(l, [&]<typename T>(T, Reg x) {
        return l.b.map([](T p) { return canonical(static_cast<T>(1 / std::sqrt(f64{p}))); }, x);
    });
}

void lower_real_neg(Lowering& l) {
    lower_real<1>(l, [&]<typename T>(T, Reg x) { return l.b.map([](T p) { return canonical(-p); }, x); });
}

void lower_real_abs(Lowering& l) {
    lower_real<1>(l, [&]<typename T>(T, Reg x) { return l.b.map([](T p) { return canonical(std::abs(p)); }, x); });
}

template <f64 (*Function)(f64)>
void lower_elementary(Lowering& l) {
    if (l.type() == types::f64) Lowering::refuse();
    lower_real<1>(l, [&]<typename T>(T, Reg x) {
        const auto apply = [](T p) { return canonical(static_cast<T>(Function(p))); };
        if constexpr (std::is_same_v<T, f32>) {
            return l.b.map(apply, x);
        } else {
            return l.b.each(apply, x);
        }
    });
}

template <f64 (*Quick)(f64), f64 (*General)(f64)>
void lower_sinusoid(Lowering& l) {
    lower_real<1>(l, [&](auto, Reg x) {
        return l.b.map_where([](f32 p) { return elementary::is_small_angle(p); },
                             [](f32 p) { return static_cast<f32>(Quick(p)); },
                             [](f32 p) { return canonical(static_cast<f32>(General(p))); }, x);
    });
}

template <typename T>
Reg extremum(Lowering& l, Reg x, Reg y) {
    const bool is_min = l.instruction.opcode == "min";
    const auto of = [&](Reg p, Reg q) {
        return is_min ? l.b.map([](T u, T v) { return canonical(least(u, v)); }, p, q)
                      : l.b.map([](T u, T v) { return canonical(greatest(u, v)); }, p, q);
    };
    const auto magnitude = [&](Reg p) { return l.b.each([](T u) { return std::abs(u); }, p); };
    Reg result = l.take("abs") ? of(magnitude(x), magnitude(y)) : of(x, y);
    if (l.take("xorsign")) {
        const auto sign = [](T value, T p, T q) {
            return canonical(std::signbit(p) != std::signbit(q) ? -value : value);
        };
        result = l.b.each(sign, result, x, y);
    }
    if (!l.take("NaN")) return result;
    return l.b.map([](T value, T p, T q) { return std::isunordered(p, q) ? canonical(p + q) : value; }, result, x, y);
}

void lower_real_extremum(Lowering& l) {
    if (l.operand_count() > 3) {
        lower_real<3>(l, [&]<typename T>(T, Reg x, Reg y, Reg z) { return extremum<T>(l, extremum<T>(l, x, y), z); });
    } else {
        lower_real<2>(l, [&]<typename T>(T, Reg x, Reg y) { return extremum<T>(l, x, y); });
    }
}

void lower_copysign(Lowering& l) {
    lower_real<2>(l, [&]<typename T>(T, Reg x, Reg y) {
        return l.b.map([](T sign, T magnitude) { return std::copysign(magnitude, sign); }, x, y);
    });
}

constexpr std::array reals_table{
    Opcode{"add", lower_arithmetic<2, &Arithmetic::sum>},
    Opcode{"sub", lower_arithmetic<2, &Arithmetic::difference>},
    Opcode{"mul", lower_arithmetic<2, &Arithmetic::product>},
    Opcode{"fma", lower_arithmetic<3, &Arithmetic::fused>},
    Opcode{"mad", lower_arithmetic<3, &Arithmetic::fused>},
    Opcode{"div", lower_div},
    Opcode{"rcp", lower_rcp},
    Opcode{"sqrt", lower_arithmetic<1, &Arithmetic::root>},
    Opcode{"rsqrt", lower_rsqrt},
    Opcode{"neg", lower_real_neg},
    Opcode{"abs", lower_real_abs},
    Opcode{"min", lower_real_extremum},
    Opcode{"max", lower_real_extremum},
    Opcode{"copysign", lower_copysign},
    Opcode{"sin", lower_sinusoid<elementary::small_sin, elementary::sin>},
    Opcode{"cos", lower_sinusoid<elementary::small_cos, elementary::cos>},
    Opcode{"ex2", lower_elementary<elementary::exp2>},
    Opcode{"lg2", lower_elementary<elementary::log2>},
    Opcode{"tanh", lower_elementary<elementary::tanh>},
};

}  // namespace

std::span<const Opcode> real_opcodes() { return reals_table; }

}  // namespace gridlens::emulator
