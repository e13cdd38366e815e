#include "ui/widgets/prose_text.hpp"

#include <algorithm>
#include <cmath>

#include "lesson/glossary.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

/// Text of one span that is never broken.
struct Piece {
    std::string_view text;
    const Span* span;
    Font font;
    bool after_space;
    float width;
    ImVec2 at;
};

struct Layout {
    std::vector<Piece> pieces;
    std::vector<float> dashes;  ///< The top of each listed paragraph.
    float height = 0;
};

/// "(2, 1)" and "8 × 8" are one word each.
std::size_t word_length(std::string_view text) {
    const auto digit = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
    for (std::size_t at = text.find(' '); at != std::string_view::npos; at = text.find(' ', at + 1)) {
        const std::string_view before = text.substr(0, at);
        const bool in_position = before.starts_with('(') && before.ends_with(',') && digit(at + 1);
        if (!in_position && !before.ends_with("×") && !(at > 0 && text.substr(at + 1).starts_with("×"))) return at;
    }
    return text.size();
}

std::vector<Piece> pieces_of(const Paragraph& paragraph, float size, float width) {
    std::vector<Piece> pieces;
    bool after_space = false;
    for (const Span& span : paragraph.spans) {
        const Font font = span.code ? Font{Face::mono, std::round(size * 0.9F)}
                                    : Font{span.figure || span.term ? Face::bold : Face::regular, size};
        const bool whole = (span.code || span.figure) && text_size(span.text, font).x < width * 0.8F;
        for (std::string_view rest = span.text; !rest.empty();) {
            const std::size_t length = whole ? rest.size() : word_length(rest);
            const std::string_view word = rest.substr(0, length);
            if (length > 0) pieces.push_back({word, &span, font, after_space, text_size(word, font).x});
            after_space = length < rest.size();
            rest.remove_prefix(length + after_space);
        }
    }
    return pieces;
}

Layout lay_out(const Prose& prose, float size, float width) {
    constexpr float ascent = 0.79F;  // Of both faces.
    const float line = px(size * 1.06F), space = text_size(" ", {Face::regular, size}).x;
    Layout layout;
    for (const Paragraph& paragraph : prose) {
        if (&paragraph != &prose.front()) layout.height += px(size * (paragraph.listed ? 0.2F : 0.45F));
        if (paragraph.listed) layout.dashes.push_back(layout.height);
        const float indent = paragraph.listed ? px(size * 0.7F) : 0;
        std::vector<Piece> pieces = pieces_of(paragraph, size, width - indent);
        float x = indent;
        for (std::size_t first = 0, end = 0; first < pieces.size(); first = end) {
            float word = 0;
            for (; end < pieces.size() && (end == first || !pieces[end].after_space); ++end) word += pieces[end].width;
            if (x > indent && x + space + word > width) {
                x = indent;
                layout.height += line;
            }
            if (x > indent) x += space;
            for (Piece& piece : std::span(pieces).subspan(first, end - first)) {
                piece.at = {x, layout.height + ascent * (px(size) - px(piece.font.size))};
                x += piece.width;
                layout.pieces.push_back(piece);
            }
        }
        layout.height += line;
    }
    return layout;
}

}  // namespace

float prose_height(const Prose& prose, float size, float width) { return lay_out(prose, size, width).height; }

void draw_prose(const Prose& prose, float size, float width) {
    const Layout layout = lay_out(prose, size, width);
    const Rect rect = reserve({width, layout.height});
    const Pen pen(rect.inset(-px(4)));
    for (const float top : layout.dashes)
        pen.text(rect.min + ImVec2(0, top), "–", theme().muted, {Face::regular, size});
    for (const Piece& piece : layout.pieces) {
        const Span& span = *piece.span;
        const Colour colour = span.figure ? theme().accent : span.code ? theme().keyword : theme().text;
        const Rect taken = pen.text(rect.min + piece.at, piece.text, colour, piece.font);
        const Definition* term = span.term && pointer_in(taken) ? find_term(span.text) : nullptr;
        if (term) tooltip(term->meaning, term->name);
    }
}

}  // namespace gridlens::ui
