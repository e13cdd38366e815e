#include "render/data_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "render/pen.hpp"

namespace gridlens::render {
namespace {

constexpr float ruler_height = 24, ruler_width = 44, margin = 12, numbers_from = 30;

bool has_block_grid(const DataMap& map) { return map.rule == IndexRule::per_axis && !map.wrapped; }

/// Cells from one tick to the next: whole blocks where the stores follow the grid, else round numbers.
std::int64_t tick_step(double least, std::int64_t block) {
    if (block > 1 && least > 2) {
        while (block < least) block *= 2;
        return block;
    }
    return std::llround(round_step(std::max(least, 1.0)));
}

/// The rulers follow the picture's top and left edges, and stay in view when those leave it.
void draw_rulers(const Pen& pen, const DataMap& map, const Viewport& viewport) {
    const Rect view = viewport.rect, plane = viewport.rect_of({}, map.size);
    const auto [first, end] = viewport.visible(map.size);
    const double zoom = viewport.camera.zoom;
    const auto row_label = [&](std::int64_t row) { return fmt::to_string(map.wrapped ? row * map.size.x : row); };
    const float width = std::max(px(ruler_width), text_size(row_label(end.y), small_font).x + px(12));
    const float top = std::max(plane.min.y, view.min.y + px(ruler_height)),
                left = std::max(plane.min.x, view.min.x + width);
    const Colour ground = with_alpha(theme().canvas, 0.9F);
    if (plane.min.y < top) pen.fill({view.min, {view.max.x, top}}, ground);
    if (plane.min.x < left) pen.fill({{view.min.x, top}, {left, view.max.y}}, ground);

    // A label names a cell, so it stands at the cell's middle.
    const Cell block = has_block_grid(map) ? map.block_cells() : map.wrapped ? Cell{8, 1} : Cell{1, 1};
    const float right = std::min(plane.max.x, view.max.x), bottom = std::min(plane.max.y, view.max.y);
    const bool roomy = right + px(80) < view.max.x;
    const Rect x_name =
        pen.text({roomy ? right + px(8) : view.max.x - px(6), top - px(12)}, map.wrapped ? "+ index" : "x, column",
                 theme().text, small_font, roomy ? left_middle : right_middle);
    const Rect y_name = pen.text({left - px(6), std::min(bottom + px(10), view.max.y - px(10))},
                                 map.wrapped ? "index" : "y, row", theme().text, small_font, right_middle);
    const std::int64_t across = tick_step((text_size(fmt::to_string(end.x), small_font).x + px(18)) / zoom, block.x);
    for (std::int64_t x = round_up(first.x, across); x < end.x; x += across) {
        const float at = viewport.rect_of({x, 0}).centre().x;
        if (at < left || at > x_name.min.x - px(roomy ? 12 : 20)) continue;
        pen.line({at, top - px(4)}, {at, top - px(1)}, theme().muted);
        pen.text({at, top - px(12)}, fmt::to_string(x), theme().muted, small_font, centred);
    }
    const std::int64_t down = tick_step(px(24) / zoom, block.y);
    for (std::int64_t y = round_up(first.y, down); y < end.y; y += down) {
        const float at = viewport.rect_of({0, y}).centre().y;
        if (at < top || at > y_name.min.y - px(6)) continue;
        pen.line({left - px(4), at}, {left - px(1), at}, theme().muted);
        pen.text({left - px(7), at}, row_label(y), theme().muted, small_font, right_middle);
    }
}

void draw_block_labels(const Pen& pen, const Scene& scene, const DataMap& map, const Viewport& viewport) {
    const Launch& launch = map.launch;
    const Cell block = map.block_cells();
    const double zoom = viewport.camera.zoom;
    const bool by_sm = scene.colouring == Colouring::sm;
    if (!has_block_grid(map) || !(by_sm || scene.colouring == Colouring::block) || scene.opacity < 0.2F) return;
    const std::uint32_t z = map.slice / launch.block.z;
    const auto [first, end] = viewport.visible({launch.grid.x * block.x, launch.grid.y * block.y});
    const Index3 last{static_cast<std::uint32_t>(end.x / block.x), static_cast<std::uint32_t>(end.y / block.y), z};
    const float needed = text_size(by_sm ? "SM 000" : position_text(last, launch.grid), small_font).x + px(22);
    if (block.x * zoom < needed || block.y * zoom < px(44) || z >= launch.grid.z) return;

    for (std::uint32_t y = first.y / block.y; y * block.y < end.y; ++y) {
        for (std::uint32_t x = first.x / block.x; x * block.x < end.x; ++x) {
            std::string label = position_text({x, y, z}, launch.grid);
            if (by_sm) {
                const BlockRecord record = scene.capture.blocks.at(launch.grid.linear({x, y, z}));
                if (scene.playhead_ns && *scene.playhead_ns < record.start_ns) continue;
                label = fmt::format("SM {}", record.sm.value);
            }
            // A label gives way to the pointer and to a selected thread, since it covers the block's first elements.
            const ImVec2 corner = viewport.rect_of({x * block.x, y * block.y}).min + ImVec2(px(5), px(5));
            const Rect covered = Rect{corner, corner + text_size(label, small_font)}.inset(-px(12));
            const std::optional<Cell> lit =
                scene.highlight.thread ? map.cell_of(*scene.highlight.thread) : std::nullopt;
            if (covered.contains(ImGui::GetMousePos()) || (lit && covered.contains(viewport.rect_of(*lit).centre())))
                continue;
            pen.tag(corner, label, top_left, with_alpha(near_black, 0.55F));
        }
    }
}

/// A block of a large picture is a speck, so each of the lit SM's gets a dot.
void draw_blocks_of_sm(const Pen& pen, const Scene& scene, const DataMap& map, const Viewport& viewport) {
    constexpr std::uint32_t most_searched = 1 << 20, most_dots = 2500;
    const SmId sm = scene.lit_sm();
    if (map.launch.blocks() > most_searched || scene.capture.counts.blocks_on_sm.at(sm.value) > most_dots) return;
    const std::span<const BlockRecord> blocks = scene.capture.blocks.all();
    for (std::uint32_t block = 0; block < blocks.size(); ++block) {
        if (blocks[block].sm != sm || blocks[block].start_ns > scene.playhead_ns.value_or(FLT_MAX)) continue;
        const std::optional<Cell> cell = map.cell_of(ThreadNumber{block * map.launch.threads_per_block()});
        if (!cell) continue;
        const Rect dot = viewport.rect_of(*cell, map.block_cells()).at_least(px(5));
        pen.fill(dot.inset(-px(1)), near_black);
        pen.fill(dot, ramp_colour(std::lerp(one_sm_ramp_from, 1.F, blocks[block].start_ns / scene.duration_ns())));
    }
}

/// As many digits as fit.
std::string cell_number(Scalar scalar, const std::byte* from, std::size_t room) {
    std::string text = scalar_text(scalar, from);
    for (int digits = 6; digits > 0 && text.size() > room; --digits) {
        text = fmt::format("{:.{}g}", load_scalar(scalar, from), digits);
    }
    return text.size() > room ? "…" : text;
}

void draw_numbers(const Pen& pen, CellCanvas& canvas, const Scene& scene, const DataMap& map,
                  const Viewport& viewport) {
    const Layout& layout = scene.buffer->layout;
    const auto side = static_cast<float>(viewport.camera.zoom / ui_scale());
    const Font font{Face::regular, std::clamp(std::floor(side / 8) * 2 + 4, 13.F, 24.F)};
    const Array<std::uint32_t>* reads = scene.colouring == Colouring::reads ? scene.reads() : nullptr;
    const std::uint32_t lines = reads ? 1 : std::min(layout.channels, 4U);
    if (side < lines * font.size + 4 || scene.playhead_ns) return;

    const auto room = static_cast<std::size_t>((viewport.camera.zoom * 0.86) / text_size("0", font).x);
    const Array<std::byte>& values = scene.before ? scene.buffer->before : scene.buffer->after;
    const auto [first, end] = viewport.visible(map.data);
    std::vector<std::byte> row;
    for (std::int64_t y = first.y; y < end.y && first.x < end.x; ++y) {
        const std::optional<ElementNumber> start = map.element_at({first.x, y});
        if (!start) continue;
        const auto count = std::min<std::uint64_t>(end.x - first.x, layout.elements() - start->value);
        for (std::uint32_t channel = 0; channel < lines; ++channel) {
            // One read for a row: on a GPU each is a transfer.
            const std::uint64_t offset = layout.offset_of(start->value, channel);
            row.resize(layout.offset_of(start->value + count - 1, channel) + size_of(layout.scalar) - offset);
            values.read(offset, row);
            for (std::uint32_t i = 0; i < count; ++i) {
                const Cell cell{first.x + i, y};
                const std::byte* value = &row[layout.offset_of(start->value + i, channel) - offset];
                pen.text(viewport.rect_of(cell).centre() + ImVec2(0, px(font.size) * (channel - (lines - 1) / 2.F)),
                         reads ? fmt::to_string(reads->at(start->value + i)) : cell_number(layout.scalar, value, room),
                         ink_on(canvas.colour_of(cell)), font, centred);
            }
        }
    }
}

void draw_overlay(const Pen& pen, const Overlay& overlay, const DataMap& map, const Viewport& viewport) {
    // Rings around small neighbouring cells would run into each other, so there the cells are filled, on one dark
    // ground.
    const bool crowded = overlay.elements.size() > 4 && viewport.camera.zoom < px(9);
    std::vector<Rect> dots;
    for (const std::int64_t element : overlay.elements) {
        if (!map.in_slice(element)) continue;
        const Rect rect = viewport.rect_of(map.cell_of(element));
        if (!viewport.rect.inset(-rect.width()).contains(rect.centre())) continue;
        if (element >= 0 && static_cast<std::uint64_t>(element) < map.extent.count()) {
            if (crowded) dots.push_back(rect.at_least(px(3)));
            if (!crowded) pen.ring(rect, overlay.colour);
            continue;
        }
        draw_cross(pen, rect.at_least(px(14)), overlay.colour);
    }
    for (const Rect dot : dots) pen.fill(dot.inset(-px(2)), near_black);
    for (const Rect dot : dots) pen.fill(dot, overlay.colour);
}

}  // namespace

Camera fit_data(Cell size, Rect rect) {
    const ImVec2 before{px(ruler_width + margin), px(ruler_height + 4)}, after{px(margin), px(margin + 10)};
    Camera camera = pan(fit({}, size, rect.size() - before - after, px(72)), (before - after) / 2);
    camera.fitted = true;
    return camera;
}

void draw_data(Graphics graphics, CellCanvas& canvas, const Scene& scene, const DataMap& map,
               const Viewport& viewport) {
    const double zoom = viewport.camera.zoom;
    const Cell block = map.block_cells();
    const Legibility legible = legibility(scene, block, zoom * pixel_density());
    Pass pass = colour_pass(scene, legible);
    pass.fragment = "data.frag";
    pass.defines["WRAPPED"] = map.wrapped;
    pass.defines["OVERHANG"] = static_cast<int>(map.rule);
    pass.set("extent", map.extent);
    pass.set("columns", map.size.x);
    pass.set("slice", map.slice);

    const bool by_warp = scene.colouring == Colouring::warp || scene.colouring == Colouring::lane;
    const auto lines = static_cast<float>(std::clamp(zoom * std::min(block.x, block.y) / px(16), 0.0, 1.0));
    const float strength = scene.colouring == Colouring::value || legible.one_sm ? 0 : std::min(2 * scene.opacity, 1.F);
    canvas.draw(graphics, std::move(pass), map.size, viewport, {false, by_warp ? strength : 0, lines * strength});

    const Pen pen(viewport.rect);
    if (zoom >= px(numbers_from)) {
        draw_numbers(pen, canvas, scene, map, viewport);
    } else {
        draw_block_labels(pen, scene, map, viewport);
    }
    if (legible.one_sm) draw_blocks_of_sm(pen, scene, map, viewport);
    draw_rulers(pen, map, viewport);
    for (const Overlay& overlay : scene.overlays) draw_overlay(pen, overlay, map, viewport);
}

Legend data_legend(const Scene& scene, const DataMap& map, double zoom) {
    Legend legend = colouring_legend(scene, legibility(scene, map.block_cells(), zoom * pixel_density()));
    if (map.rule != IndexRule::none && scene.capture.counts.working_threads < map.launch.threads()) {
        legend.push_back(idle_key());
    }
    for (const Overlay& overlay : scene.overlays) {
        const bool outside =
            !overlay.elements.empty() && static_cast<std::uint64_t>(overlay.elements[0]) >= map.extent.count();
        const Key::Kind kind = outside                ? Key::Kind::cross
                               : overlay.mask.empty() ? Key::Kind::ring
                                                      : Key::Kind::swatches;
        legend.push_back({kind, overlay.label, {overlay.colour}});
    }
    return legend;
}

}  // namespace gridlens::render
