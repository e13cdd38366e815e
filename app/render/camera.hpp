#pragma once

#include <imgui.h>

#include <cstdint>

namespace gridlens::render {

/// On the screen, in ImGui's units.
struct Rect {
    ImVec2 min, max;

    [[nodiscard]] float width() const { return max.x - min.x; }
    [[nodiscard]] float height() const { return max.y - min.y; }
    [[nodiscard]] ImVec2 size() const { return max - min; }
    [[nodiscard]] ImVec2 centre() const { return (min + max) * 0.5F; }
    [[nodiscard]] bool contains(ImVec2 p) const { return p.x >= min.x && p.y >= min.y && p.x < max.x && p.y < max.y; }
    [[nodiscard]] Rect inset(float by) const { return {min + ImVec2(by, by), max - ImVec2(by, by)}; }
    /// Grown about its centre until no side is shorter.
    [[nodiscard]] Rect at_least(float side) const;

    /// Each takes a strip off one side and returns it.
    Rect cut_left(float width);
    Rect cut_right(float width);
    Rect cut_top(float height);
    Rect cut_bottom(float height);
};

/// A column and a row in a view's plane of unit squares.
struct Cell {
    std::int64_t x = 0, y = 0;

    bool operator==(const Cell&) const = default;
};

/// In that plane; doubles, since a launch is too wide for a float to address.
struct Point {
    double x = 0, y = 0;
};

struct Camera {
    Point centre;
    double zoom = 1;     ///< The side of a cell on the screen.
    bool fitted = true;  ///< Follows the content and the window until the user moves it.
};

/// A camera looking through a rectangle of the screen.
struct Viewport {
    Rect rect;
    Camera camera;

    [[nodiscard]] ImVec2 to_screen(Point point) const;
    [[nodiscard]] Point to_plane(ImVec2 screen) const;
    [[nodiscard]] Cell cell_at(ImVec2 screen) const;
    [[nodiscard]] Rect rect_of(Cell first, Cell size = {1, 1}) const;

    /// The part of a plane of `size` cells that shows; `end` is one past it.
    struct Range {
        Cell first, end;
    };
    [[nodiscard]] Range visible(Cell size) const;
};

/// Centres `size` cells from `first` on in `room`, with cells no larger than `largest`.
[[nodiscard]] Camera fit(Cell first, Cell size, ImVec2 room, double largest);

/// Zooms so that what is under `anchor` stays there.
[[nodiscard]] Camera zoom_about(const Viewport& viewport, ImVec2 anchor, double factor);

[[nodiscard]] Camera pan(Camera camera, ImVec2 by);

/// The least of 1, 2, 5, 10, 20… times a power of ten that is at least `least`.
[[nodiscard]] double round_step(double least);

}  // namespace gridlens::render
