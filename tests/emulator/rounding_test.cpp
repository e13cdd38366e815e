#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <random>

#include "fixture.hpp"

// The emulator rounds without the processor's rounding modes, and calls no C library. Here those are the reference.
namespace gridlens::test {
namespace {

using Bits = std::uint64_t;
using Triple = std::array<Bits, 3>;

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
template <typename T>
Bits bits_of(T value) {
    return std::bit_cast<BitsOf<T>>(value);
}
template <typename T>
T from_bits(Bits bits) {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
}

/// Operands of few or many digits, near 1 or either end of the range, whose results often tie or cancel.
template <typename T>
class HardOperands {
public:
    std::vector<Triple> draw() {
        std::vector<Triple> triples;
        for (int warp = 0; warp < 4096; ++warp) {
            // Half of the warps have only everyday numbers, for which the emulator has quicker ways.
            const bool wild = warp % 2 == 0;
            for (int lane = 0; lane < 32; ++lane) {
                const T x = number(wild), y = below(8) == 0 ? near(-x) : number(wild);
                const T apart = std::ldexp(number(false), std::ilogb(x * y) % 2000 + below(240) - 120);
                const T z = std::array{number(wild), near(-x * y), apart}[below(3)];
                triples.push_back({bits_of(x), bits_of(y), bits_of(z)});
            }
        }
        return triples;
    }

private:
    using Limits = std::numeric_limits<T>;

    int below(int end) { return static_cast<int>(random_() % end); }
    T near(T x) { return x == 0 ? x : from_bits<T>(bits_of(x) + below(5) - 2); }

    T number(bool wild) {
        const T sign = below(2) == 0 ? 1 : -1;
        if (below(32) == 0) return sign * 0;
        if (wild && below(4) == 0) return from_bits<T>(random_());
        const std::array edges{Limits::infinity(), Limits::quiet_NaN(),  Limits::max(),
                               Limits::min(),      Limits::denorm_min(), T{1}};
        if (wild && below(4) == 0) return sign * near(edges[below(edges.size())]);
        const std::array centres{0, Limits::min_exponent, Limits::max_exponent, Limits::min_exponent / 2,
                                 Limits::max_exponent / 2};
        const int digits = 1 + below(Limits::digits), exponent = centres[wild ? below(5) : 0] + below(60) - 30;
        const T value = sign * std::ldexp(static_cast<T>(random_() >> (64 - digits) | 1), exponent - digits);
        return below(2) == 0 ? near(value) : value;
    }

    std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): a test must be repeatable.
};

/// The bits that an instruction gives for each triple, of which it takes the first `count`.
template <typename Result, typename Operand>
std::vector<Bits> results_of(const std::string& mnemonic, int count, const std::vector<Triple>& triples) {
    const std::string ptx = fmt::format(R"(.version 8.0
        .target sm_90
        .address_size 64
        .entry apply(.param .u64 in, .param .u64 out) {{
        .reg .b64 %in, %out; .reg .b32 %i, %block; .reg .b{0} %d; .reg .b{1} %a, %b, %c;
        mov.u32 %i, %tid.x; mov.u32 %block, %ctaid.x; mad.lo.u32 %i, %block, 256, %i;
        ld.param.u64 %in, [in]; mad.wide.u32 %in, %i, 24, %in;
        ld.param.u64 %out, [out]; mad.wide.u32 %out, %i, 8, %out;
        ld.global.b{1} %a, [%in]; ld.global.b{1} %b, [%in+8]; ld.global.b{1} %c, [%in+16];
        {2} %d{3};
        st.global.b{0} [%out], %d;
        ret;
        }})",
                                        8 * sizeof(Result), 8 * sizeof(Operand), mnemonic,
                                        std::string_view(", %a, %b, %c").substr(0, 4 * count));
    const auto threads = static_cast<std::uint32_t>(triples.size());
    const Value in = buffer("in", {Scalar::u64, {3 * threads}}, std::as_bytes(std::span(triples)));
    const Job job = make_job(ptx, {{threads / 256}, {256}}, {in, buffer("out", {Scalar::u64, {threads}})});
    return values_of<Bits>(emulate(job), "out");
}

template <typename Result, typename Operand, typename Reference, typename Agree>
void compare_with(const std::string& mnemonic, int count, const std::vector<Triple>& triples, int mode,
                  Reference reference, Agree agree) {
    const std::vector<Bits> results = results_of<Result, Operand>(mnemonic, count, triples);
    for (std::size_t i = 0; i < triples.size(); ++i) {
        // Volatile, so that the arithmetic stays between the two calls.
        const volatile auto x = from_bits<Operand>(triples[i][0]), y = from_bits<Operand>(triples[i][1]),
                            z = from_bits<Operand>(triples[i][2]);
        std::fesetround(mode);
        const volatile auto computed = reference(x, y, z);
        std::fesetround(FE_TONEAREST);
        const auto expected = computed;
        const auto found = from_bits<Result>(results[i]);
        if (std::isnan(expected) ? std::isnan(found) : agree(found, expected)) continue;
        FAIL() << fmt::format("{} of {:x} gives {:a}, not {:a}", mnemonic, fmt::join(triples[i], ", "), found,
                              expected);
    }
}

template <typename Result, typename Operand, typename Reference>
void compare_roundings(std::string_view opcode, std::string_view types, int count, const std::vector<Triple>& triples,
                       Reference reference) {
    for (const auto& [name, mode] :
         {std::pair("rn", FE_TONEAREST), {"rz", FE_TOWARDZERO}, {"rm", FE_DOWNWARD}, {"rp", FE_UPWARD}}) {
        compare_with<Result, Operand>(fmt::format("{}.{}.{}", opcode, name, types), count, triples, mode, reference,
                                      [](Result x, Result y) { return bits_of(x) == bits_of(y); });
    }
}

template <typename T>
void compare_arithmetic(std::string_view type) {
    const std::vector<Triple> triples = HardOperands<T>().draw();
    compare_roundings<T, T>("add", type, 2, triples, [](T x, T y, T) { return x + y; });
    compare_roundings<T, T>("sub", type, 2, triples, [](T x, T y, T) { return x - y; });
    compare_roundings<T, T>("mul", type, 2, triples, [](T x, T y, T) { return x * y; });
    compare_roundings<T, T>("div", type, 2, triples, [](T x, T y, T) { return x / y; });
    compare_roundings<T, T>("fma", type, 3, triples, [](T x, T y, T z) { return std::fma(x, y, z); });
    compare_roundings<T, T>("rcp", type, 1, triples, [](T x, T, T) { return 1 / x; });
    compare_roundings<T, T>("sqrt", type, 1, triples, [](T x, T, T) { return std::sqrt(x); });
}

TEST(Rounding, OfSinglesIsTheProcessors) { compare_arithmetic<float>("f32"); }
TEST(Rounding, OfDoublesIsTheProcessors) { compare_arithmetic<double>("f64"); }

TEST(Rounding, FlushesWhatIsTinyAtFullPrecision) {
    const auto flushing = [](auto operation) {
        return [=](float x, float y, float z) {
            constexpr float least = std::numeric_limits<float>::min();
            const auto flush = [](float v) { return std::abs(v) < least ? std::copysign(0.0F, v) : v; };
            const float result = operation(flush(x), flush(y), flush(z));
            const float doubled = operation(2 * flush(x), flush(y), 2 * flush(z));
            return std::abs(result) <= least && std::abs(doubled) < 2 * least ? std::copysign(0.0F, result)
                                                                              : flush(result);
        };
    };
    const std::vector<Triple> triples = HardOperands<float>().draw();
    compare_roundings<float, float>("mul", "ftz.f32", 2, triples,
                                    flushing([](float x, float y, float) { return x * y; }));
    compare_roundings<float, float>("div", "ftz.f32", 2, triples,
                                    flushing([](float x, float y, float) { return x / y; }));
    compare_roundings<float, float>("fma", "ftz.f32", 3, triples,
                                    flushing([](float x, float y, float z) { return std::fma(x, y, z); }));
}

template <typename To, typename From>
void compare_conversion(std::string_view types, const std::vector<Triple>& triples) {
    // Through a type that holds each exactly, since a compiler's own code for unsigned ones may give -0.
    compare_roundings<To, From>("cvt", types, 1, triples, [](From x, From, From) {
        const volatile long double exact = x;
        return std::is_integral_v<From> && x == 0 ? To{0} : static_cast<To>(exact);
    });
}

TEST(Rounding, OfConversionsIsTheProcessors) {
    std::vector<Triple> doubles = HardOperands<double>().draw(), integers = doubles;
    for (std::size_t i = 0; i < doubles.size(); ++i) {
        // Near the ends of a float's range, and integers of every length.
        const double scale = std::array{1.0, 0x1p-130, 0x1p120}[i % 3];
        doubles[i][0] = bits_of(from_bits<double>(doubles[i][0]) * scale);
        const Bits digits = (integers[i][0] << 12) >> i % 64;
        integers[i][0] = i / 64 % 2 == 0 ? digits : -digits;
    }
    compare_conversion<float, double>("f32.f64", doubles);
    compare_conversion<float, std::int32_t>("f32.s32", integers);
    compare_conversion<float, std::uint32_t>("f32.u32", integers);
    compare_conversion<float, std::int64_t>("f32.s64", integers);
    compare_conversion<float, std::uint64_t>("f32.u64", integers);
    compare_conversion<double, std::int64_t>("f64.s64", integers);
    compare_conversion<double, std::uint64_t>("f64.u64", integers);
}

TEST(Rounding, OfApproximateFunctionsIsToTheNearestFloat) {
    const std::vector<Triple> triples = HardOperands<float>().draw();
    const auto compare = [&](const std::string& name, double (*function)(double)) {
        compare_with<float, float>(
            name + ".approx.f32", 1, triples, FE_TONEAREST, [=](float x, float, float) { return function(x); },
            [](float found, double exact) {
                const auto is = [&](double factor) { return bits_of(found) == bits_of<float>(exact * factor); };
                return is(1 - 1e-12) || is(1 + 1e-12);
            });
    };
    compare("sin", [](double x) { return std::sin(x); });
    compare("cos", [](double x) { return std::cos(x); });
    compare("ex2", [](double x) { return std::exp2(x); });
    compare("lg2", [](double x) { return std::log2(x); });
    compare("tanh", [](double x) { return std::tanh(x); });
}

}  // namespace
}  // namespace gridlens::test
