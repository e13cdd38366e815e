#pragma once

#include "render/cell_canvas.hpp"
#include "render/data_map.hpp"
#include "render/legend.hpp"
#include "render/scene.hpp"

namespace gridlens::render {

/// The camera that shows a plane of this size whole, with room for the rulers.
[[nodiscard]] Camera fit_data(Cell size, Rect rect);

/// Draws the scene's buffer with its rulers, labels, numbers and marks.
void draw_data(Graphics graphics, CellCanvas& canvas, const Scene& scene, const DataMap& map, const Viewport& viewport);

[[nodiscard]] Legend data_legend(const Scene& scene, const DataMap& map, double zoom);

}  // namespace gridlens::render
