#include "render/camera.hpp"

#include <algorithm>
#include <cmath>

namespace gridlens::render {
namespace {

/// Where the plane's origin falls on the screen. On a whole pixel, so that panning moves the picture unchanged.
Point origin_of(const Viewport& viewport) {
    const Camera& camera = viewport.camera;
    return {std::round(viewport.rect.centre().x - camera.centre.x * camera.zoom),
            std::round(viewport.rect.centre().y - camera.centre.y * camera.zoom)};
}

}  // namespace

Rect Rect::at_least(float side) const {
    const ImVec2 grow{std::max(side - width(), 0.F) / 2, std::max(side - height(), 0.F) / 2};
    return {min - grow, max + grow};
}

Rect Rect::cut_left(float width) {
    const Rect strip{min, {std::min(min.x + width, max.x), max.y}};
    min.x = strip.max.x;
    return strip;
}

Rect Rect::cut_right(float width) {
    const Rect strip{{std::max(max.x - width, min.x), min.y}, max};
    max.x = strip.min.x;
    return strip;
}

Rect Rect::cut_top(float height) {
    const Rect strip{min, {max.x, std::min(min.y + height, max.y)}};
    min.y = strip.max.y;
    return strip;
}

Rect Rect::cut_bottom(float height) {
    const Rect strip{{min.x, std::max(max.y - height, min.y)}, max};
    max.y = strip.min.y;
    return strip;
}

ImVec2 Viewport::to_screen(Point point) const {
    const Point origin = origin_of(*this);
    return {static_cast<float>(origin.x + point.x * camera.zoom), static_cast<float>(origin.y + point.y * camera.zoom)};
}

Point Viewport::to_plane(ImVec2 screen) const {
    const Point origin = origin_of(*this);
    return {(screen.x - origin.x) / camera.zoom, (screen.y - origin.y) / camera.zoom};
}

Cell Viewport::cell_at(ImVec2 screen) const {
    const Point point = to_plane(screen);
    return {std::llround(std::floor(point.x)), std::llround(std::floor(point.y))};
}

Rect Viewport::rect_of(Cell first, Cell size) const {
    const auto corner = [&](double x, double y) { return to_screen({x, y}); };
    return {corner(first.x, first.y), corner(first.x + size.x, first.y + size.y)};
}

Viewport::Range Viewport::visible(Cell size) const {
    const auto inside = [&](Cell cell) {
        return Cell{std::clamp<std::int64_t>(cell.x, 0, size.x), std::clamp<std::int64_t>(cell.y, 0, size.y)};
    };
    const Cell last = cell_at(rect.max);
    return {inside(cell_at(rect.min)), inside({last.x + 1, last.y + 1})};
}

Camera fit(Cell first, Cell size, ImVec2 room, double largest) {
    const double zoom = std::min({std::max(room.x, 1.F) / static_cast<double>(size.x),
                                  std::max(room.y, 1.F) / static_cast<double>(size.y), largest});
    return {{first.x + size.x / 2.0, first.y + size.y / 2.0}, zoom, true};
}

Camera zoom_about(const Viewport& viewport, ImVec2 anchor, double factor) {
    const Camera& camera = viewport.camera;
    const ImVec2 offset = anchor - viewport.rect.centre();
    const double shift = (1 - 1 / factor) / camera.zoom;
    return {{camera.centre.x + offset.x * shift, camera.centre.y + offset.y * shift}, camera.zoom * factor, false};
}

Camera pan(Camera camera, ImVec2 by) {
    return {{camera.centre.x - by.x / camera.zoom, camera.centre.y - by.y / camera.zoom}, camera.zoom, false};
}

double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double multiple : {1, 2, 5}) {
        if (multiple * power >= least) return multiple * power;
    }
    return 10 * power;
}

}  // namespace gridlens::render
