#include "setup/formula.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

class FormulaReader {
public:
    FormulaReader(std::string_view text, const FormulaValues& values) : all_(text), rest_(text), values_(values) {}

    std::vector<double> list() {
        std::vector<double> results{sum().value};
        while (take(',')) results.push_back(sum().value);
        if (!trim(rest_).empty()) refuse(fmt::format("it cannot go on with '{}'", trim(rest_)));
        return results;
    }

    [[noreturn]] void refuse(std::string_view why) const {
        throw Error(fmt::format("'{}' cannot be worked out: {}", all_, why));
    }

private:
    struct Number {
        double value = 0;
        bool whole = true;
    };

    bool take(char sign) {
        rest_ = trim(rest_);
        if (!rest_.starts_with(sign)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void expect(char sign) {
        if (!take(sign)) refuse(fmt::format("a '{}' is missing", sign));
    }

    Number sum() {
        Number left = product();
        for (bool adds = false; (adds = take('+')) || take('-');) {
            const Number right = product();
            left = {left.value + (adds ? right.value : -right.value), left.whole && right.whole};
        }
        return left;
    }

    Number product() {
        Number left = factor();
        for (bool times = false, over = false; (times = take('*')) || (over = take('/')) || take('%');) {
            const Number right = factor();
            if (!times && right.value == 0) refuse("it divides by 0");
            const double exact = times  ? left.value * right.value
                                 : over ? left.value / right.value
                                        : std::fmod(left.value, right.value);
            left.whole &= right.whole;
            left.value = left.whole ? std::trunc(exact) : exact;
        }
        return left;
    }

    Number factor() {
        constexpr int most_factors = 200;  // Which bounds the depth of brackets too.
        if (++factors_ > most_factors) refuse("it is too long");
        if (take('(')) {
            const Number inner = sum();
            expect(')');
            return inner;
        }
        const auto in_word = [](unsigned char letter) {
            return std::isalnum(letter) || letter == '_' || letter == '.';
        };
        const std::string_view word = rest_.substr(0, std::ranges::find_if_not(rest_, in_word) - rest_.begin());
        rest_.remove_prefix(word.size());
        if (word.empty()) refuse("a number or a name is missing");
        if (const auto found = values_.find(word); found != values_.end()) return {static_cast<double>(found->second)};
        if (word == "min" || word == "max" || word == "ceil") return call(word);
        const bool real = word.find('.') != std::string_view::npos;
        if (const auto number = parse_number<double>(word.substr(0, word.size() - (real && word.ends_with('f'))));
            number && std::isfinite(*number)) {
            return {*number, !real};
        }
        refuse(values_.empty() ? fmt::format("'{}' is not a number", word)
                               : fmt::format("'{}' is neither a number nor one of {}", word,
                                             fmt::join(values_ | std::views::keys, ", ")));
    }

    Number call(std::string_view name) {
        expect('(');
        Number result = sum();
        if (name == "ceil") {
            result = {std::ceil(result.value)};
        } else {
            expect(',');
            const Number other = sum();
            result = {name == "min" ? std::min(result.value, other.value) : std::max(result.value, other.value),
                      result.whole && other.whole};
        }
        expect(')');
        return result;
    }

    std::string_view all_, rest_;
    const FormulaValues& values_;
    int factors_ = 0;
};

}  // namespace

double evaluate(std::string_view formula, const FormulaValues& values) {
    constexpr double largest = 9e15;
    FormulaReader reader(formula, values);
    const std::vector<double> results = reader.list();
    if (results.size() > 1) reader.refuse("it must be one number");
    if (!(std::abs(results[0]) < largest)) reader.refuse("it is too large");
    return results[0];
}

std::vector<std::uint32_t> evaluate_list(std::string_view formulas, const FormulaValues& values) {
    FormulaReader reader(formulas, values);
    std::vector<std::uint32_t> numbers;
    for (const double result : reader.list()) {
        if (!(result >= 0 && result <= UINT32_MAX) || result != std::floor(result))
            reader.refuse(fmt::format("{} is not a whole number from 0 to {}", result, UINT32_MAX));
        numbers.push_back(static_cast<std::uint32_t>(result));
    }
    return numbers;
}

}  // namespace gridlens
