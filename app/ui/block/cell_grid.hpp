#pragma once

#include <functional>

#include "analysis/trace/values.hpp"
#include "render/pen.hpp"

namespace gridlens::ui {

/// Equal cells over a rectangle.
struct CellGrid {
    render::Rect rect;
    std::uint32_t columns = 1, rows = 1;

    [[nodiscard]] ImVec2 cell_size() const { return rect.size() / ImVec2(columns, rows); }
    [[nodiscard]] render::Rect rect_of(std::uint32_t cell) const;
    [[nodiscard]] std::optional<std::uint32_t> cell_at(ImVec2 point) const;
    /// Calls `visit` with each cell that shows within `view`.
    void for_each_visible(render::Rect view, const std::function<void(std::uint32_t)>& visit) const;
    /// Parts the cells, if they are large enough for that.
    void draw_lines(const render::Pen& pen, render::Rect view) const;
    /// Draws the edges of the regions that these cells form.
    void outline(const render::Pen& pen, const std::vector<bool>& cells, render::Colour colour) const;
};

/// As many digits as fit the cell, if any do.
void draw_number(const render::Pen& pen, render::Rect cell, const analysis::Number& number, render::Colour ground);

}  // namespace gridlens::ui
