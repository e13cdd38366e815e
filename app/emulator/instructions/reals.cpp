#include "emulator/instructions/reals.hpp"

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
        Reg value = l.b.rounded(rounding, [&] {
            return by_precision(
                type, [&](auto zero) { return std::apply([&](auto... x) { return function(zero, x...); }, in); });
        });
        if (l.instruction.has("ftz") && (l.instruction.has("f16") || l.instruction.has("f16x2"))) {
            // As unless_tiny: below this, rounding at full precision does not reach the least normal half.
            value = l.b.each([](f64 x) { return std::abs(x) < 0x1p-14 - 0x1p-26 ? std::copysign(0.0, x) : x; }, value);
        }
        return real_result(l, value, type, rounding);
    };
    l.out(l.by_element(type, element), type);
}

[[nodiscard]] bool flushes_singles(const Lowering& l) { return l.type() == types::f32 && l.instruction.has("ftz"); }

/// .ftz also flushes a result that reaches the least normal number only by being rounded as a subnormal. The same
/// operation at twice the scale, which keeps its full precision, tells.
f32 unless_tiny(f32 result, f32 doubled) {
    constexpr f32 normal = std::numeric_limits<f32>::min();
    return std::abs(result) == normal && std::abs(doubled) < 2 * normal ? std::copysign(0.0F, result)
                                                                        : canonical(result);
}

template <typename Operation>
void lower_binary(Lowering& l) {
    lower_real<2>(l, [&]<typename T>(T, Reg x, Reg y) {
        if constexpr (std::is_same_v<Operation, std::multiplies<>> || std::is_same_v<Operation, std::divides<>>) {
            const auto flushing = [](f32 p, f32 q) { return unless_tiny(Operation{}(p, q), Operation{}(2 * p, q)); };
            if (flushes_singles(l)) return l.b.each(flushing, x, y);
        }
        return l.b.map([](T p, T q) { return canonical(Operation{}(p, q)); }, x, y);
    });
}

/// x * y + z for small formats. Where the sum is inexact its last bit is set, so that rounding it again is right.
f64 fused_for_narrowing(f64 x, f64 y, f64 z) {
    const f64 product = x * y, sum = product + z;
    const f64 z_part = sum - product, error = (product - (sum - z_part)) + (z - z_part);
    const auto bits = std::bit_cast<u64>(sum);
    if (!std::isfinite(sum) || error == 0 || (bits & 1) != 0) return sum;
    return std::bit_cast<f64>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

void lower_fma(Lowering& l) {
    lower_real<3>(l, [&]<typename T>(T, Reg x, Reg y, Reg z) {
        if (l.type().is_small_real())
            return l.b.each([](f64 p, f64 q, f64 r) { return fused_for_narrowing(p, q, r); }, x, y, z);
        if (flushes_singles(l)) {
            const auto fused = [](f32 p, f32 q, f32 r) {
                return unless_tiny(std::fma(p, q, r), std::fma(2 * p, q, 2 * r));
            };
            return l.b.each(fused, x, y, z);
        }
        return l.b.map([](T p, T q, T r) { return canonical(std::fma(p, q, r)); }, x, y, z);
    });
}

void lower_div(Lowering& l) {
    if (!l.instruction.has("approx")) {
        lower_binary<std::divides<>>(l);
        return;
    }
    // It multiplies by a reciprocal, which is flushed for the largest divisors.
    lower_real<2>(l, [&](auto, Reg x, Reg y) {
        return l.b.map(
            [](f32 p, f32 q) { return canonical(std::abs(q) > 0x1p126F ? p * std::copysign(0.0F, q) : p / q); }, x, y);
    });
}

/// The double-precision .approx.ftz instructions look at and give only the upper word.
template <typename Exact>
bool lower_coarse_double(Lowering& l, Exact /*exact*/) {
    if (l.type() != types::f64 || !l.instruction.has("approx") || !l.instruction.has("ftz")) return false;
    lower_real<1>(l, [&](auto, Reg x) {
        const auto coarse = [](u64 bits) {
            constexpr u64 upper = ~u64{0} << 32;
            const f64 value = flushed(Exact{}(flushed(std::bit_cast<f64>(bits & upper))));
            return std::isnan(value) ? upper >> 1 & upper : std::bit_cast<u64>(value) & upper;
        };
        return l.b.each(coarse, x);
    });
    return true;
}

void lower_rcp(Lowering& l) {
    if (lower_coarse_double(l, [](f64 x) { return 1 / x; })) return;
    lower_real<1>(l, [&]<typename T>(T, Reg x) { return l.b.map([](T p) { return canonical(1 / p); }, x); });
}

void lower_rsqrt(Lowering& l) {
    if (lower_coarse_double(l, [](f64 x) { return 1 / std::sqrt(x); })) return;
    lower_real<1>(l, [&]<typename T>(T, Reg x) {
        return l.b.map([](T p) { return canonical(static_cast<T>(1 / std::sqrt(f64{p}))); }, x);
    });
}

void lower_sqrt(Lowering& l) {
    lower_real<1>(l, [&]<typename T>(T, Reg x) { return l.b.map([](T p) { return canonical(std::sqrt(p)); }, x); });
}

void lower_real_neg(Lowering& l) {
    lower_real<1>(l, [&]<typename T>(T, Reg x) { return l.b.map([](T p) { return canonical(-p); }, x); });
}

void lower_real_abs(Lowering& l) {
    lower_real<1>(l, [&]<typename T>(T, Reg x) { return l.b.map([](T p) { return canonical(std::abs(p)); }, x); });
}

template <typename Function>
void lower_library(Lowering& l, Function /*function*/) {
    lower_real<1>(l, [&]<typename T>(T, Reg x) { return l.b.each([](T p) { return canonical(Function{}(p)); }, x); });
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
    Opcode{"add", lower_binary<std::plus<>>},
    Opcode{"sub", lower_binary<std::minus<>>},
    Opcode{"mul", lower_binary<std::multiplies<>>},
    Opcode{"fma", lower_fma},
    Opcode{"mad", lower_fma},
    Opcode{"div", lower_div},
    Opcode{"rcp", lower_rcp},
    Opcode{"sqrt", lower_sqrt},
    Opcode{"rsqrt", lower_rsqrt},
    Opcode{"neg", lower_real_neg},
    Opcode{"abs", lower_real_abs},
    Opcode{"min", lower_real_extremum},
    Opcode{"max", lower_real_extremum},
    Opcode{"copysign", lower_copysign},
    Opcode{"sin", [](Lowering& l) { lower_library(l, [](auto x) { return std::sin(x); }); }},
    Opcode{"cos", [](Lowering& l) { lower_library(l, [](auto x) { return std::cos(x); }); }},
    Opcode{"ex2", [](Lowering& l) { lower_library(l, [](auto x) { return std::exp2(x); }); }},
    Opcode{"lg2", [](Lowering& l) { lower_library(l, [](auto x) { return std::log2(x); }); }},
    Opcode{"tanh", [](Lowering& l) { lower_library(l, [](auto x) { return std::tanh(x); }); }},
};

}  // namespace

std::span<const Opcode> real_opcodes() { return reals_table; }

}  // namespace gridlens::emulator
