#pragma once

#include "render/cell_canvas.hpp"
#include "render/legend.hpp"
#include "render/scene.hpp"
#include "render/thread_map.hpp"

namespace gridlens::render {

/// The camera that shows `size` cells from `first` on, with room for a block's label.
[[nodiscard]] Camera fit_threads(Cell first, Cell size, Rect rect);

/// Draws the launch itself, with labels for blocks, then threads, as they grow. The scene has no buffer.
void draw_threads(Graphics graphics, CellCanvas& canvas, const Scene& scene, const ThreadMap& map,
                  const Viewport& viewport);

[[nodiscard]] Legend thread_legend(const Scene& scene, const ThreadMap& map, double zoom);

}  // namespace gridlens::render
