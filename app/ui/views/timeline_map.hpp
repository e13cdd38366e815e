#pragma once

#include <optional>

#include "query/schedule.hpp"
#include "render/camera.hpp"

namespace gridlens::ui {

/// A part of a whole that runs from 0 to 1.
struct Extent {
    double from = 0, to = 1;

    bool operator==(const Extent&) const = default;

    [[nodiscard]] double length() const { return to - from; }
    /// Shrinks by `factor`, to no less than `least`, about the point at `share` of its length.
    [[nodiscard]] Extent zoomed(double share, double factor, double least) const;
    /// Moves by `share` of its length, as far as the whole allows.
    [[nodiscard]] Extent moved(double share) const;
};

/// The part of the launch's time, and of the rows, that the Timeline shows.
struct TimelineWindow {
    Extent time, rows;

    bool operator==(const TimelineWindow&) const = default;
};

/// Where the Timeline puts things: a row for each SM that ran a block, and in it a band for each track.
struct TimelineMap {
    const Schedule& schedule;
    render::Rect rect;
    TimelineWindow window;
    double duration_ns;

    [[nodiscard]] float x_of(double ns) const;
    [[nodiscard]] double ns_at(float x) const;
    [[nodiscard]] float row_height() const;
    [[nodiscard]] float top_of(std::size_t row) const;
    [[nodiscard]] std::size_t row_at(float y) const;
    /// Tracks are too thin to tell apart, so each row is one band, the fuller the more blocks are resident.
    [[nodiscard]] bool folded() const;

    [[nodiscard]] std::optional<render::Rect> rect_of(SmId sm) const;
    [[nodiscard]] std::optional<render::Rect> rect_of(BlockNumber block, const BlockRecord& record) const;
    /// The bar under a point or, failing that, one of the same SM at that time; null if there is none.
    [[nodiscard]] const Bar* bar_near(ImVec2 point) const;
};

}  // namespace gridlens::ui
