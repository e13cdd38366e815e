#include "ui/block/cell_grid.hpp"

#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

Rect CellGrid::rect_of(std::uint32_t cell) const {
    const Index3 at = Dim3{columns, rows}.position(cell);
    const ImVec2 corner = rect.min + cell_size() * ImVec2(at.x, at.y);
    return {corner, corner + cell_size()};
}

std::optional<std::uint32_t> CellGrid::cell_at(ImVec2 point) const {
    if (!rect.contains(point)) return std::nullopt;
    const ImVec2 at = (point - rect.min) / cell_size();
    return std::min<std::uint32_t>(at.y, rows - 1) * columns + std::min<std::uint32_t>(at.x, columns - 1);
}

void CellGrid::for_each_visible(Rect view, const std::function<void(std::uint32_t)>& visit) const {
    const ImVec2 first = (view.min - rect.min) / cell_size(), end = (view.max - rect.min) / cell_size();
    for (std::uint32_t row = std::max(first.y, 0.F); row < std::min<float>(end.y, rows); ++row) {
        for (std::uint32_t column = std::max(first.x, 0.F); column < std::min<float>(end.x, columns); ++column)
            visit(row * columns + column);
    }
}

void CellGrid::draw_lines(const Pen& pen, Rect view) const {
    const ImVec2 cell = cell_size();
    if (std::min(cell.x, cell.y) < px(7)) return;
    const Colour colour = with_alpha(theme().canvas, 0.55F);
    for (std::uint32_t i = 1; i < std::max(columns, rows); ++i) {
        const ImVec2 at = rect.min + cell * i;
        if (i < columns && at.x > view.min.x && at.x < view.max.x)
            pen.fill({{at.x, rect.min.y}, {at.x + 1, rect.max.y}}, colour);
        if (i < rows && at.y > view.min.y && at.y < view.max.y)
            pen.fill({{rect.min.x, at.y}, {rect.max.x, at.y + 1}}, colour);
    }
}

void CellGrid::outline(const Pen& pen, const std::vector<bool>& cells, Colour colour) const {
    constexpr std::size_t most_edges = 1200;  // A draw list has 65,536 corners.
    if (std::ranges::find(cells, true) == cells.end()) return;
    std::vector<Rect> edges;
    for (const bool upright : {false, true}) {
        const std::uint32_t lines = upright ? columns : rows, length = upright ? rows : columns;
        const auto has = [&](std::uint32_t line, std::uint32_t at) {
            return line < lines && cells[upright ? at * columns + line : line * columns + at];
        };
        const auto point = [&](std::uint32_t line, std::uint32_t at) {
            return rect.min + cell_size() * (upright ? ImVec2(line, at) : ImVec2(at, line));
        };
        for (std::uint32_t line = 0; line <= lines; ++line) {
            for (std::uint32_t at = 0; at < length && edges.size() < most_edges; ++at) {
                const std::uint32_t first = at;
                while (at < length && has(line, at) != has(line - 1, at)) ++at;
                if (at > first) edges.push_back({point(line, first), point(line, at)});
            }
        }
    }
    const float half = std::min(cell_size().x, cell_size().y) < px(5) ? 0.75F * ui_scale() : ui_scale();
    for (const Rect edge : edges) pen.fill(edge.inset(-half - 1), with_alpha(near_black, 0.7F));
    for (const Rect edge : edges) pen.fill(edge.inset(-half), colour);
}

void draw_number(const Pen& pen, Rect cell, const analysis::Number& number, Colour ground) {
    const Font font{
        Face::regular,
        std::clamp(std::floor(std::min(cell.width() / 6, cell.height() / 3) / ui_scale()) * 2 + 4, 12.F, 20.F)};
    for (int digits = 4; digits > 0; --digits) {
        std::string words = number.brief(digits);
        if (words.starts_with("0.")) words.erase(0, 1);
        if (text_size(words, font).x > cell.width() - px(2)) continue;
        pen.text(cell.centre(), words, ink_on(ground), font, centred);
        return;
    }
}

}  // namespace gridlens::ui
