#pragma once

#include "ui/shell/panels.hpp"

// The window's two layouts. Each fills `rect`, inside the one ImGui window.
namespace gridlens::ui {

/// The panels in their fixed places, with splitters between them and tabs over them.
void draw_desk(Context& context, Panels& panels, Rect rect);

/// For a projector: the launch in a strip, the lesson, one or two views and the Inspector.
void draw_presenting(Context& context, Panels& panels, Rect rect);

}  // namespace gridlens::ui
