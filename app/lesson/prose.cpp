#include "lesson/prose.hpp"

namespace gridlens {

Paragraph parse_paragraph(std::string_view text) {
    constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-. ";
    Paragraph paragraph{.listed = text.starts_with("- ")};
    if (paragraph.listed) text.remove_prefix(2);
    Span open;
    const auto close = [&] {
        if (!open.text.empty()) paragraph.spans.push_back(open);
        open.text.clear();
    };
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i], next = i + 1 < text.size() ? text[i + 1] : ' ';
        const auto closed_later = [&] { return text.find(letter, i + 1) != std::string_view::npos; };
        const bool starts_word = next != ' ' && (i == 0 || text[i - 1] == ' ' || text[i - 1] == '(');
        const std::size_t name_end = letter == '{' ? text.find_first_not_of(name_letters, i + 1) : i;
        if (letter == '`' && (open.code || closed_later())) {
            close();
            open.code = !open.code;
        } else if (letter == '*' && !open.code && (open.term || (starts_word && closed_later()))) {
            close();
            open.term = !open.term;
        } else if (letter == '{' && next >= 'a' && next <= 'z' && name_end < text.size() && text[name_end] == '}') {
            close();
            paragraph.spans.push_back({std::string(text.substr(i + 1, name_end - i - 1)), open.code, false, true});
            i = name_end;
        } else {
            open.text += letter;
        }
    }
    close();
    return paragraph;
}

Prose filled_in(Prose prose, const std::function<std::string(const std::string&)>& value) {
    for (Paragraph& paragraph : prose) {
        for (Span& span : paragraph.spans) {
            if (span.figure) span.text = value(span.text);
        }
    }
    return prose;
}

std::string plain_text(const Prose& prose) {
    std::string text;
    for (const Paragraph& paragraph : prose) {
        if (!text.empty()) text += '\n';
        if (paragraph.listed) text += "- ";
        for (const Span& span : paragraph.spans) text += span.text;
    }
    return text;
}

}  // namespace gridlens
