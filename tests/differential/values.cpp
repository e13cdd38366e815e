#include "values.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <random>

namespace gridlens::differential {
namespace {

/// A floating-point type, or a pair of them in one register.
struct Real {
    Scalar scalar;
    int fraction_bits;
    int lanes = 1;

    [[nodiscard]] int bits() const { return 8 * static_cast<int>(size_of(scalar)); }
    [[nodiscard]] std::uint64_t sign() const { return std::uint64_t{1} << (bits() - 1); }
    [[nodiscard]] std::uint64_t infinity() const { return (sign() - 1) >> fraction_bits << fraction_bits; }
    [[nodiscard]] std::uint64_t lane(std::uint64_t word, int index) const {
        return word >> index * bits() & (2 * sign() - 1);
    }
    [[nodiscard]] bool is_nan(std::uint64_t word) const { return (word & ~sign()) > infinity(); }
    [[nodiscard]] double value(std::uint64_t word) const {
        return load_scalar(scalar, reinterpret_cast<std::byte*>(&word));
    }
    [[nodiscard]] std::uint64_t nearest(double number) const {
        std::uint64_t word = 0;
        store_scalar(scalar, reinterpret_cast<std::byte*>(&word), number);
        return word;
    }
};

std::optional<Real> real_of(const std::string& type) {
    const int lanes = type.ends_with("x2") ? 2 : 1;
    if (type.starts_with("f16")) return Real{Scalar::f16, 10, lanes};
    if (type.starts_with("bf16")) return Real{Scalar::bf16, 7, lanes};
    if (type == "f32" || type == "angle" || type == "mild" || type == "tiny" || type == "near_1")
        return Real{Scalar::f32, 23};
    if (type == "f64") return Real{Scalar::f64, 52};
    return std::nullopt;
}

std::uint64_t hashed(std::uint64_t hash, std::uint64_t word) { return (hash ^ hash >> 32 ^ word) * 0x100000001b3; }

enum class Draw { edge, everyday, any };

class Source {
public:
    explicit Source(std::uint64_t seed) : random_(seed) {}

    std::uint64_t below(std::uint64_t end) { return random_() % end; }

    std::uint64_t value(const std::string& type, Draw draw) {
        const auto real = real_of(type);
        if (!real) return integer(type == "byte" ? 8 : register_bits(type), draw);
        if (type == "angle") return real->nearest(std::numbers::pi * fraction());
        if (type == "mild") return real_value(*real, Draw::everyday);
        if (type == "tiny" || type == "near_1") {
            const std::uint64_t word = real->nearest(type == "tiny" ? 0x1p-126 : 1) + below(9) - 4;
            return word ^ below(2) * real->sign();
        }
        const std::uint64_t low = real_value(*real, draw);
        return real->lanes == 1 ? low : low | real_value(*real, draw) << real->bits();
    }

private:
    /// From -1 to 1.
    double fraction() { return std::ldexp(static_cast<double>(static_cast<std::int64_t>(random_())), -63); }

    std::uint64_t integer(std::uint32_t bits, Draw draw) {
        const std::uint64_t mask = UINT64_MAX >> (64 - bits);
        if (draw == Draw::any) return random_() & mask;
        if (draw == Draw::everyday) return (below(90) - 20) & mask;
        constexpr std::array powers{0, 0, 1, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 53, 63};
        std::uint64_t word = std::uint64_t{1} << powers[below(powers.size())] % bits;
        word += below(3) - 1;
        return (below(3) == 0 ? -word : word) & mask;
    }

    std::uint64_t real_value(const Real& real, Draw draw) {
        if (draw == Draw::any) return real.lane(random_(), 0);
        if (draw == Draw::everyday) {
            const double digits = fraction();
            return real.nearest(std::ldexp(digits, static_cast<int>(below(12)) - 3));
        }
        // Ties, the ends of the integer types, and the ends of the narrower floating-point ones.
        constexpr std::array numbers{0.5,    1.0,    1.5,    2.0,    2.5,     255.5,    32767.5,  65520.0,       0x1p23,
                                     0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-25, 0x1p-126, 0x1p-150, 0x1.ffffffp127};
        const std::uint64_t normal = std::uint64_t{1} << real.fraction_bits, infinity = real.infinity();
        const std::array<std::uint64_t, 9> patterns{
            0, 0, 1, normal - 1, normal, infinity - 1, infinity, infinity + normal / 2, infinity + 1};
        std::uint64_t word = patterns[below(patterns.size())];
        if (below(2) == 0) {
            word = real.nearest(numbers[below(numbers.size())]);
            if (below(2) == 0) word += below(3) - 1;
        }
        return real.lane(word ^ below(2) * real.sign(), 0);
    }

    std::mt19937_64 random_;
};

bool agree(const Case& test_case, std::uint64_t a, std::uint64_t b) {
    const auto real = real_of(test_case.result);
    if (!real) return a == b;
    for (int lane = 0; lane < real->lanes; ++lane) {
        const std::uint64_t x = real->lane(a, lane), y = real->lane(b, lane);
        if (x == y || (real->is_nan(x) && real->is_nan(y))) continue;
        if (test_case.exact() || real->is_nan(x) || real->is_nan(y)) return false;
        const bool across_zero = ((x ^ y) & real->sign()) != 0;
        const std::uint64_t steps = across_zero ? x + y - real->sign() : std::max(x, y) - std::min(x, y);
        if (static_cast<double>(steps) > test_case.ulps &&
            !(std::abs(real->value(x) - real->value(y)) <= test_case.absolute))
            return false;
    }
    return true;
}

}  // namespace

std::uint32_t register_bits(const std::string& type) {
    if (type == "pred") return 1;
    return ptx::type_size(type) == 0 ? 32 : std::max(8 * ptx::type_size(type), 16U);
}

std::vector<std::uint64_t> inputs_of(const Case& test_case, std::uint32_t seed) {
    std::uint64_t hash = seed;
    for (const char letter : test_case.code) hash = hashed(hash, letter);
    Source source(hash);
    std::vector<std::uint64_t> inputs(most_sources * inputs_per_case);
    for (std::uint32_t i = 0; i < inputs_per_case; ++i) {
        for (std::size_t k = 0; k < test_case.sources.size(); ++k) {
            std::uint64_t& input = inputs[k * inputs_per_case + i];
            input = source.value(test_case.sources[k], i % 2 == 0 ? Draw::edge : static_cast<Draw>(source.below(3)));
            // In the last block every lane has the same input, which votes and matches need.
            if (i > inputs_per_case - 256) input = (&input)[-1];
        }
    }
    return inputs;
}

std::uint64_t digest_of(const Case& test_case, const Answers& answers) {
    const auto real = real_of(test_case.result);
    std::uint64_t hash = 0;
    for (const std::uint64_t answer : answers) {
        for (int lane = 0; lane < (real ? real->lanes : 1); ++lane) {
            const std::uint64_t word = real ? real->lane(answer, lane) : answer;
            hash = hashed(hash, real && real->is_nan(word) ? real->infinity() + 1 : word);
        }
    }
    return hash;
}

std::string differences(const Case& test_case, std::uint32_t seed, const Answers& emulated, const Answers& measured) {
    std::vector<std::size_t> wrong;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        if (!agree(test_case, emulated.at(i), measured[i])) wrong.push_back(i);
    }
    if (wrong.empty()) return {};
    const std::vector<std::uint64_t> inputs = inputs_of(test_case, seed);
    std::string text = fmt::format("{} differs on {} inputs{}", test_case.code, wrong.size(), test_case.definition);
    for (const std::size_t i : std::span(wrong).first(std::min<std::size_t>(wrong.size(), 3))) {
        text += "\n ";
        for (std::size_t k = 0; k < test_case.sources.size(); ++k)
            text += fmt::format(" {:x}", inputs[k * inputs_per_case + i]);
        text += fmt::format(": emulator {:x}, GPU {:x}", emulated[i], measured[i]);
    }
    return text;
}

}  // namespace gridlens::differential
