#include "ptx/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_letter(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '$' || c == '%' || c == '.';
}

std::size_t word_length(std::string_view text) {
    const bool decimal =
        is_digit(text[0]) && (text.size() < 2 || !std::isalpha(static_cast<unsigned char>(text[1])) || text[1] == 'e');
    std::size_t end = 0;
    while (end < text.size()) {
        const bool exponent_sign =
            decimal && end > 0 && (text[end - 1] | 0x20) == 'e' && (text[end] == '-' || text[end] == '+');
        if (is_word_letter(text[end]) || exponent_sign) {
            ++end;
        } else if (text.substr(end).starts_with("::")) {
            end += 2;
        } else {
            break;
        }
    }
    return end;
}

std::optional<std::int64_t> digits(std::string_view text, int base) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return static_cast<std::int64_t>(value);
}

std::optional<Operand> literal(std::string_view text) {
    using enum Operand::Kind;
    const auto make = [](Operand::Kind kind, std::optional<std::int64_t> value) {
        return value ? std::optional(Operand{.kind = kind, .value = *value}) : std::nullopt;
    };
    if (text.ends_with('U')) text.remove_suffix(1);
    if (text.size() > 2 && text[0] == '0') {
        switch (text[1] | 0x20) {
            case 'f': return make(f32, digits(text.substr(2), 16));
            case 'd': return make(f64, digits(text.substr(2), 16));
            case 'x': return make(integer, digits(text.substr(2), 16));
            case 'b': return make(integer, digits(text.substr(2), 2));
            default: break;
        }
    }
    if (text.find_first_of(".eE") == std::string_view::npos)
        return make(integer, digits(text, text[0] == '0' ? 8 : 10));
    const auto real = parse_number<double>(text);
    return real ? make(f64, std::bit_cast<std::int64_t>(*real)) : std::nullopt;
}

}  // namespace

Tokens::Tokens(std::string_view text, std::string_view name) : rest_(text), name_(name) { advance(); }

void Tokens::skip(std::size_t size) {
    const std::string_view skipped = rest_.substr(0, size);
    line_ += static_cast<int>(std::ranges::count(skipped, '\n'));
    rest_.remove_prefix(skipped.size());
}

void Tokens::advance() {
    for (;;) {
        skip(rest_.find_first_not_of(" \t\r\n"));
        if (rest_.starts_with("//")) {
            skip(rest_.find('\n'));
        } else if (rest_.starts_with("/*")) {
            skip(rest_.find("*/", 2));
            skip(2);
        } else {
            break;
        }
    }
    std::size_t size = 0;
    if (rest_.starts_with('"')) {
        for (size = 1; size < rest_.size() && rest_[size] != '"'; ++size) size += rest_[size] == '\\';
        ++size;
    } else if (!rest_.empty()) {
        size = std::max<std::size_t>(word_length(rest_), 1);
    }
    token_ = rest_.substr(0, size);
    rest_.remove_prefix(token_.size());
}

bool Tokens::at_number() const { return !token_.empty() && (is_digit(token_[0]) || token_ == "-"); }

std::string_view Tokens::take() {
    if (token_.empty()) fail("the PTX ends too early");
    const std::string_view taken = token_;
    advance();
    return taken;
}

bool Tokens::accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
}

void Tokens::expect(std::string_view token) {
    if (!accept(token)) fail_expecting(fmt::format("'{}'", token));
}

std::string Tokens::take_name() {
    if (token_.empty() || !is_word_letter(token_[0]) || token_[0] == '.' || at_number()) fail_expecting("a name");
    return std::string(take());
}

Operand Tokens::take_literal() {
    const bool negative = accept("-");
    auto operand = at_number() ? literal(token_) : std::nullopt;
    if (!operand) fail_expecting("a number");
    advance();
    if (negative) {
        const auto bits = static_cast<std::uint64_t>(operand->value);
        const std::uint64_t sign = operand->kind == Operand::Kind::f32 ? 1ULL << 31 : 1ULL << 63;
        operand->value = static_cast<std::int64_t>(operand->kind == Operand::Kind::integer ? 0 - bits : bits ^ sign);
    }
    return *operand;
}

std::uint64_t Tokens::take_count(std::uint64_t most) {
    const Operand operand = take_literal();
    if (operand.kind != Operand::Kind::integer || static_cast<std::uint64_t>(operand.value) > most) {
        fail(fmt::format("expected a whole number from 0 to {}", most));
    }
    return operand.value;
}

std::string_view Tokens::take_until(std::string_view mark) {
    const char* start = position();
    while (token_ != mark) take();
    const std::string_view text(start, position());
    advance();
    return text;
}

void Tokens::skip_section() {
    if (token_ != "{") fail_expecting("'{'");
    skip(std::min(rest_.find('}'), rest_.size()));
    advance();
    expect("}");
}

void Tokens::fail(std::string_view message) const {
    throw Error(fmt::format("{}:{}: {}", name_, line_, message), "source");
}

void Tokens::fail_expecting(std::string_view wanted) const {
    if (token_.empty()) fail(fmt::format("expected {}, but the PTX ends", wanted));
    fail(fmt::format("expected {}, not '{}'", wanted, token_.substr(0, 60)));
}

}  // namespace gridlens::ptx
