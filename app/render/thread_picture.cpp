#include "render/thread_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "render/pen.hpp"

namespace gridlens::render {
namespace {

/// Sides of a cell, in points, from which more is written.
constexpr float headings_from = 15, lanes_from = 21, positions_from = 54, everything_from = 104;

/// In the gap above a tile once that is high enough, and on the tile until then.
void draw_block_label(const Pen& pen, const Scene& scene, const ThreadMap& map, const Viewport& viewport,
                      BlockNumber block) {
    const Rect tile = viewport.rect_of(map.cell_of(block), map.tile);
    const std::string position = position_text(map.launch.grid.position(block.value), map.launch.grid);
    const auto fits = [&](const std::string& text) { return text_size(text, small_font).x + px(14) < tile.width(); };
    const auto sm = [&] { return fmt::format("SM {}", scene.capture.blocks.at(block.value).sm.value); };
    if (viewport.camera.zoom < px(headings_from)) {
        const std::string label = scene.colouring == Colouring::sm   ? sm()
                                  : fits("block " + position + "00") ? "block " + position
                                                                     : position;
        if (fits(label)) pen.tag(tile.centre(), label, centred);
        return;
    }
    const ImVec2 at{std::max(tile.min.x, viewport.rect.min.x) + px(3), tile.min.y - px(9)};
    const std::string heading = fits("block " + position) ? "block " + position : position;
    if (!fits(heading)) return;
    const Rect taken = pen.text(at, heading, theme().text, small_bold_font, left_middle);
    if (fits(heading + " on SM 000"))
        pen.text({taken.max.x + px(6), at.y}, "on " + sm(), theme().muted, small_font, left_middle);
}

void draw_thread_label(const Pen& pen, const Launch& launch, ThreadNumber thread, Rect cell, Colour ink) {
    const std::uint32_t id = thread.value % launch.threads_per_block();
    const std::string position = position_text(launch.thread_idx(thread), launch.block);
    const ImVec2 middle = cell.centre();
    if (cell.width() < px(positions_from)) {
        const bool small = cell.width() < px(32);
        if (!small || id < 1000)
            pen.text(middle, fmt::to_string(id), ink, {Face::regular, small ? 13.F : 16.F}, centred);
    } else if (cell.width() < px(everything_from)) {
        pen.text(middle - ImVec2(0, px(8)), position, ink, small_bold_font, centred);
        pen.text(middle + ImVec2(0, px(9)), fmt::format("lane {}", id % warp_size), with_alpha(ink, 0.8F),
                 {Face::regular, 14}, centred);
    } else {
        pen.text(middle - ImVec2(0, px(32)), "threadIdx", with_alpha(ink, 0.8F), small_font, centred);
        pen.text(middle - ImVec2(0, px(12)), position, ink, title_font, centred);
        pen.text(middle + ImVec2(0, px(12)), fmt::format("linear id {}", id), ink, small_font, centred);
        pen.text(middle + ImVec2(0, px(30)), fmt::format("warp {}, lane {}", id / warp_size, id % warp_size), ink,
                 small_font, centred);
    }
}

/// In the gap left of the first row that begins inside the warp.
void draw_warp_label(const Pen& pen, const ThreadMap& map, const Viewport& viewport, ThreadNumber thread) {
    const std::uint32_t id = thread.value % map.launch.threads_per_block();
    if (id % map.tile.x != 0 || id % warp_size >= map.tile.x) return;
    const Rect cell = viewport.rect_of(map.cell_of(thread));
    const bool roomy = cell.width() >= px(positions_from);
    pen.text({cell.min.x - px(2), cell.centre().y}, fmt::format("{}{}", roomy ? "warp " : "w", id / warp_size),
             theme().muted, {Face::regular, cell.width() < px(32) ? 13.F : 15.F}, right_middle);
}

}  // namespace

Camera fit_threads(Cell first, Cell size, Rect rect) {
    return fit(first, size, rect.size() - ImVec2(px(20), px(36)), px(size == Cell{1, 1} ? 160 : 64));
}

void draw_threads(Graphics graphics, CellCanvas& canvas, const Scene& scene, const ThreadMap& map,
                  const Viewport& viewport) {
    const double zoom = viewport.camera.zoom, pixels = zoom * pixel_density();
    Pass pass = colour_pass(scene, legibility(scene, map.tile, pixels));
    pass.fragment = "threads.frag";
    pass.set("tile", map.tile.x, map.tile.y);
    pass.set("tiles_across", map.tiles.x);
    pass.set("gaps", rising(pixels, 0.7, 1.4));
    canvas.draw(graphics, std::move(pass), map.size, viewport, {true, rising(zoom, 2, px(6)), 0});

    const Pen pen(viewport.rect);
    const auto [first, end] = viewport.visible(map.size);
    if (map.tile.x * zoom >= px(44) && (map.tile.y * zoom >= px(28) || zoom >= px(headings_from))) {
        const Cell pitch{map.tile.x + 1, map.tile.y + 1};
        for (std::int64_t y = first.y / pitch.y * pitch.y; y < end.y; y += pitch.y) {
            for (std::int64_t x = first.x / pitch.x * pitch.x; x < end.x; x += pitch.x) {
                if (const auto block = map.block_at({x, y})) draw_block_label(pen, scene, map, viewport, *block);
            }
        }
    }
    if (zoom < px(lanes_from)) return;
    for (std::int64_t y = first.y; y < end.y; ++y) {
        for (std::int64_t x = first.x; x < end.x; ++x) {
            if (const auto thread = map.thread_at({x, y})) {
                draw_thread_label(pen, map.launch, *thread, viewport.rect_of({x, y}), ink_on(canvas.colour_of({x, y})));
                draw_warp_label(pen, map, viewport, *thread);
            }
        }
    }
}

Legend thread_legend(const Scene& scene, const ThreadMap& map, double zoom) {
    Legend legend = colouring_legend(scene, legibility(scene, map.tile, zoom * pixel_density()));
    if (zoom >= px(4)) legend.push_back({Key::Kind::frame, "warp", {theme().muted}});
    if (scene.capture.counts.working_threads < map.launch.threads()) legend.push_back(idle_key());
    if (map.launch.threads_per_block() % warp_size != 0)
        legend.push_back({Key::Kind::hollow, "lane with no thread", {theme().muted}});
    return legend;
}

}  // namespace gridlens::render
