#include "ui/editor/code_excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void draw_excerpt(const Excerpt& excerpt, Rect& rect, bool alone, float largest, Language language) {
    const std::string source = readable(excerpt.source);
    const std::vector<std::string_view> all = split(source, "\n");
    if (excerpt.lines.first == 0 || excerpt.lines.last > std::ssize(all)) return;
    const auto lines = std::span(all).subspan(excerpt.lines.first - 1, excerpt.lines.last - excerpt.lines.first + 1);
    std::size_t indent = SIZE_MAX, columns = 1;
    for (const std::string_view line : lines) indent = std::min(indent, line.find_first_not_of(" \r"));
    const auto unindented = [&](std::string_view line) { return line.substr(std::min(indent, line.size())); };
    // A comment beside code is cut short rather than making all the type smaller.
    const auto is_comment = [](std::string_view line) { return trim(line).starts_with("//"); };
    const bool only_comments = std::ranges::all_of(lines, is_comment);
    for (const std::string_view line : lines)
        columns = std::max(columns, unindented(only_comments ? line : line.substr(0, line.find("//"))).size());

    constexpr float leading = 1.14F, margin = 7, gutter = 44;
    const float by_width = (rect.width() - px(gutter + 24)) / (columns * text_size("0", code_font).x) * code_font.size;
    const float by_height = (rect.height() * (alone ? 1 : 0.36F) / ui_scale() - 2 * margin) / (lines.size() * leading);
    const Font font{Face::mono, std::clamp(std::floor(std::min(by_width, by_height)), 12.F, largest)};
    const float height = px(font.size * leading), whole = lines.size() * height + 2 * px(margin);

    const Rect plate = alone ? rect : rect.cut_top(std::min(whole, std::round(rect.height() / 2)));
    const Pen pen(plate);
    pen.fill(plate, theme().canvas);
    if (!alone) pen.fill(Rect(plate).cut_bottom(px(1)), theme().border);
    landmark("code excerpt", plate);
    float y = plate.min.y + std::max((plate.height() - whole) / 2, 0.F) + px(margin);
    int number = excerpt.lines.first;
    for (const std::string_view line : lines) {
        if (number == excerpt.marked)
            pen.fill({{plate.min.x, y}, {plate.max.x, y + height}}, with_alpha(theme().accent, 0.2F));
        pen.text({plate.min.x + px(gutter - 12), y + px(1)}, fmt::to_string(number++), theme().muted, font, {1, 0});
        draw_code(pen, {plate.min.x + px(gutter), y + px(1)},
                  shortened(unindented(line), font, plate.width() - px(gutter + 2)), false, font, language);
        y += height;
    }
}

}  // namespace

void draw_code_excerpt(Context& context, Rect& rect) {
    Excerpt excerpt = context.view.excerpt;
    if (context.place() == Place::block) excerpt.marked = context.view.line;
    draw_excerpt(excerpt, rect, context.view.code_only, context.view.code_only ? 22 : 18, Language::cuda);
}

void draw_lines_around(const Context& context, Rect& rect, int line, int count) {
    if (context.view.excerpt.lines.first > 0 || line <= 0) return;
    const KernelCall& kernel = context.workspace.current()->capture().kernel;
    const std::string& source = kernel.source;
    const int first = std::max(line - count / 2, 1),
              last = std::min<int>(first + count - 1, std::ranges::count(source, '\n') + 1);
    if (first <= last) draw_excerpt({source, {first, last}, line}, rect, false, 16, language_of(kernel.source_name));
    rect.cut_top(px(4));
}

}  // namespace gridlens::ui
