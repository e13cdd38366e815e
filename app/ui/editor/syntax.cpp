#include "ui/editor/syntax.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cctype>

#include "capture/capture.hpp"
#include "core/text.hpp"

namespace gridlens::ui {
namespace {

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '#'; }

TokenKind kind_of(std::string_view word) {
    static const std::vector<std::string_view> keywords = split(
        "auto bool break case char class const constexpr continue default do double else enum extern false float for "
        "if "
        "inline int long namespace nullptr return short signed size_t sizeof static struct switch template true "
        "typedef "
        "typename unsigned using void volatile while dim3 uchar3 uchar4 float2 float3 float4 int2 int3 int4",
        " ");
    static const std::vector<std::string_view> builtins =
        split("threadIdx blockIdx blockDim gridDim warpSize printf", " ");
    if (std::isdigit(static_cast<unsigned char>(word[0]))) return TokenKind::number;
    if (word.starts_with('#') || std::ranges::count(keywords, word) > 0) return TokenKind::keyword;
    const bool builtin = word.starts_with("__") || word.starts_with("atomic") || std::ranges::count(builtins, word) > 0;
    return builtin ? TokenKind::builtin : TokenKind::plain;
}

/// Python's strings may hold CUDA, so its words are coloured too.
TokenKind python_kind_of(std::string_view word) {
    static const std::vector<std::string_view> keywords =
        split("and as def elif False from import in is lambda None not or pass range True with", " ");
    if (word == "cuda" || word == "jit") return TokenKind::builtin;
    return std::ranges::count(keywords, word) > 0 ? TokenKind::keyword : kind_of(word);
}

std::size_t string_length(std::string_view text) {
    std::size_t at = 1;
    while (at < text.size() && text[at] != text[0]) at += text[at] == '\\' ? 2 : 1;
    return at + 1;
}

bool is_stray(unsigned code) { return code >= render::stray_bytes + 0x80 && code <= render::stray_bytes + 0xff; }

}  // namespace

std::string readable(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        unsigned code = 0;
        std::array<char, 5> again{};
        const std::string_view read =
            bytes.substr(0, std::max(ImTextCharFromUtf8(&code, bytes.data(), bytes.data() + bytes.size()), 1));
        ImTextCharToUtf8(again.data(), code);
        const bool whole = (read == again.data() && !is_stray(code)) || code == 0;
        if (!whole) ImTextCharToUtf8((again = {}).data(), render::stray_bytes + static_cast<unsigned char>(bytes[0]));
        text += whole ? read : again.data();
        bytes.remove_prefix(whole ? read.size() : 1);
    }
    return text;
}

std::string as_bytes(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        unsigned code = 0;
        const std::size_t length = std::max(ImTextCharFromUtf8(&code, text.data(), text.data() + text.size()), 1);
        bytes += is_stray(code) ? std::string(1, static_cast<char>(code - render::stray_bytes))
                                : std::string(text.substr(0, length));
        text.remove_prefix(length);
    }
    return bytes;
}

Language language_of(std::string_view source_name) {
    return is_python(source_name) ? Language::python : Language::cuda;
}

std::vector<Token> tokens_of(std::string_view line, bool& in_comment, Language language) {
    const bool python = language == Language::python;
    std::vector<Token> tokens;
    while (!line.empty()) {
        Token token{line, TokenKind::comment};
        if (line.starts_with(python ? "#" : "//") && !in_comment) {
            tokens.push_back(token);
            break;
        }
        if (!python && (in_comment || line.starts_with("/*"))) {
            const std::size_t end = line.find("*/", in_comment ? 0 : 2);
            in_comment = end == std::string_view::npos;
            if (!in_comment) token.text = line.substr(0, end + 2);
        } else if (line[0] == '"' || line[0] == '\'') {
            token = {line.substr(0, string_length(line)), TokenKind::number};
        } else if (in_word(line[0])) {
            const bool number = kind_of(line) == TokenKind::number;
            token.text = {line.begin(),
                          std::ranges::find_if(line, [&](char c) { return !in_word(c) && (!number || c != '.'); })};
            token.kind = python ? python_kind_of(token.text) : kind_of(token.text);
        } else {
            const auto starts_token = [](char c) { return in_word(c) || c == '/' || c == '"' || c == '\''; };
            token = {{line.begin(), std::find_if(line.begin() + 1, line.end(), starts_token)}};
        }
        tokens.push_back(token);
        line.remove_prefix(token.text.size());
    }
    return tokens;
}

void draw_code(const render::Pen& pen, ImVec2 at, std::string_view line, bool in_comment, render::Font font,
               Language language) {
    using namespace render;
    const std::array colours{theme().text, theme().keyword, theme().builtin, theme().number, theme().muted};
    for (const Token& token : tokens_of(line, in_comment, language)) {
        pen.text(at, token.text, colours.at(static_cast<std::size_t>(token.kind)), font);
        at.x += text_size(token.text, font).x;  // Unrounded, so that a text field's cursor keeps in step.
    }
}

}  // namespace gridlens::ui
