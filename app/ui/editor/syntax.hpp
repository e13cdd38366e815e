#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/pen.hpp"

namespace gridlens::ui {

enum class TokenKind { plain, keyword, builtin, number, comment };

enum class Language { cuda, python };
[[nodiscard]] Language language_of(std::string_view source_name);

struct Token {
    std::string_view text;
    TokenKind kind = TokenKind::plain;
};

/// One line in pieces to colour; together they are the whole line. `in_comment` carries a /* comment */ from
/// one line to the next.
[[nodiscard]] std::vector<Token> tokens_of(std::string_view line, bool& in_comment, Language language = Language::cuda);

/// A file's bytes as UTF-8 that a text field can hold: a byte that is none becomes a character of its own, from
/// render::stray_bytes on. `as_bytes` undoes that.
[[nodiscard]] std::string readable(std::string_view bytes);
[[nodiscard]] std::string as_bytes(std::string_view text);

void draw_code(const render::Pen& pen, ImVec2 at, std::string_view line, bool in_comment = false,
               render::Font font = render::code_font, Language language = Language::cuda);

}  // namespace gridlens::ui
