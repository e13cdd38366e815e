#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/module.hpp"

namespace gridlens::ptx {

/// Cuts PTX into tokens: words (dots included, so "ld.global.f32" is one), quoted strings, and single marks.
class Tokens {
public:
    Tokens(std::string_view text, std::string_view name);

    /// Empty at the end of the text.
    [[nodiscard]] std::string_view peek() const { return token_; }
    [[nodiscard]] int line() const { return line_; }
    [[nodiscard]] bool at_number() const;

    std::string_view take();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    /// A word that is no number and no directive.
    std::string take_name();
    /// A literal with its sign, as an integer, f32 or f64 operand.
    Operand take_literal();
    /// An integer literal from 0 to `most`.
    std::uint64_t take_count(std::uint64_t most);
    /// The text from here to the mark, which is taken too.
    std::string_view take_until(std::string_view mark);
    /// Passes a { } section without looking at its tokens.
    void skip_section();

    /// Where the next token starts in the text.
    [[nodiscard]] const char* position() const { return token_.data(); }

    [[noreturn]] void fail(std::string_view message) const;
    [[noreturn]] void fail_expecting(std::string_view wanted) const;

private:
    void advance();
    void skip(std::size_t size);

    std::string_view rest_, token_, name_;
    int line_ = 1;
};

}  // namespace gridlens::ptx
