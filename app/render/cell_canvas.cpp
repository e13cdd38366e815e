#include "render/cell_canvas.hpp"

#include <algorithm>
#include <cmath>

#include "render/opengl.hpp"
#include "render/pen.hpp"

namespace gridlens::render {
namespace {

constexpr double finest_texel_px = 0.7, close_up_px = 3;

}  // namespace

float pixel_density() { return ImGui::GetIO().DisplayFramebufferScale.x; }

PixelSize pixel_size(Rect rect) {
    const auto side = [](float length) { return std::max(static_cast<int>(std::lround(length * pixel_density())), 1); };
    return {side(rect.width()), side(rect.height())};
}

void CellCanvas::draw(Graphics graphics, Pass cells, Cell plane, const Viewport& viewport, CellStyle style) {
    const PixelSize size = pixel_size(viewport.rect);
    const double zoom = viewport.camera.zoom * pixel_density();
    std::int64_t step = 1;
    while (zoom * step < finest_texel_px) step *= 2;

    // One texel more on each side, for outlines and blending at the canvas's edge.
    const auto [first, end] = viewport.visible(plane);
    const auto start = [&](std::int64_t cell) { return std::max<std::int64_t>(cell / step - 1, 0) * step; };
    const auto count = [&](std::int64_t from, std::int64_t to, std::int64_t limit) {
        return static_cast<int>(ceil_div(std::min(to + step, limit) - from, step));
    };
    first_ = {start(first.x), start(first.y)};
    texels_ = {count(first_.x, end.x, plane.x), count(first_.y, end.y, plane.y)};
    cells.set("first_cell", first_.x, first_.y);
    cells.set("lattice_step", step);
    cells.set("texels", texels_.width, texels_.height);

    const bool new_cells = cells != last_cells_;
    if (new_cells) {
        cells_.bind({std::max(round_up(texels_.width, 256), cells_.size().width),
                     std::max(round_up(texels_.height, 256), cells_.size().height)});
        glViewport(0, 0, texels_.width, texels_.height);
        graphics.shaders.use(cells, graphics.records);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glFlush();  // The GPU works on these while the host builds the rest of the frame.
        last_cells_ = std::move(cells);
        colours_.clear();
    }

    Pass pixels{.fragment = "cells.frag"};
    pixels.defines = {{"CLOSE_UP", zoom >= close_up_px}, {"TILES", style.tiles}};
    pixels.textures = {{"colours", cells_.texture(0)}, {"ids", cells_.texture(1)}};
    const ImVec2 origin = (viewport.rect_of(first_).min - viewport.rect.min) * pixel_density();
    pixels.set("origin", origin.x, origin.y);
    pixels.set("texels", texels_.width, texels_.height);
    pixels.set("texel_px", zoom * step);
    pixels.set("scale", ui_scale() * pixel_density());
    pixels.set("warp_lines", style.warp_lines);
    pixels.set("block_lines", style.block_lines);
    pixels.set_colour("background", theme().canvas);
    pixels.set_colour("ink", theme().text);
    if (new_cells || pixels != last_pixels_ || size != pixels_.size()) {
        pixels_.bind(size);
        graphics.shaders.use(pixels, graphics.records);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        last_pixels_ = std::move(pixels);
    }
    Pen(viewport.rect).image(viewport.rect, pixels_.picture());
}

Colour CellCanvas::colour_of(Cell cell) {
    if (colours_.empty()) {
        glBindFramebuffer(GL_FRAMEBUFFER, cells_.framebuffer());
        colours_ = read_pixels(texels_);
    }
    return colours_.at((cell.y - first_.y) * texels_.width + cell.x - first_.x);
}

}  // namespace gridlens::render
