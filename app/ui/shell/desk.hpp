#pragma once

#include "ui/shell/panels.hpp"

// The window's two layouts, and the parts that they share. Each fills `rect`, inside the one ImGui window.
namespace gridlens::ui {

/// The launch in a bar, and under it the code and its notes beside a place.
void draw_desk(Context& context, Panels& panels, Rect rect);

/// For a projector: the launch in large figures, and a lesson or the code beside a place.
void draw_presenting(Context& context, Panels& panels, Rect rect);

/// The editor over its notes, cut off the left.
void draw_code_side(Context& context, Panels& panels, Rect& whole);
/// The choice of place, its views, the Inspector and the playhead.
void draw_picture_side(Context& context, Panels& panels, Rect rect);

/// Cuts a panel and its splitter off one side of `rect`. Dragging changes `points`, the panel's width or height.
[[nodiscard]] Rect split_off(const char* name, Rect& rect, Rect (Rect::*cut)(float), float& points, float least,
                             float most_share);

}  // namespace gridlens::ui
