#pragma once

#include "query/contender.hpp"
#include "ui/widgets/widgets.hpp"

// Throughout the Speed place what was measured is solid and green, and what is modelled is hatched and blue.
namespace gridlens::ui {

[[nodiscard]] inline Colour colour_of(TimeKind kind) {
    return kind == TimeKind::measured ? theme().good : theme().accent;
}

/// From the left of `room`, over that share of it, and never too short to see.
inline Rect draw_bar(const Pen& pen, Rect room, double share, TimeKind kind, Colour colour) {
    const Rect bar = room.cut_left(std::max(std::round(room.width() * static_cast<float>(share)), px(2)));
    pen.fill(bar, kind == TimeKind::measured ? colour : with_alpha(colour, 0.3F));
    if (kind == TimeKind::measured) return bar;
    pen.hatch(bar, colour, true);
    pen.outline(bar, colour);
    return bar;
}

}  // namespace gridlens::ui
