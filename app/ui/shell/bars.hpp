#pragma once

#include "ui/shell/context.hpp"

// The strips around the panels.
namespace gridlens::ui {

/// The menus, in the current window's menu bar, and the help pages that they open.
void draw_menus(Context& context);

void draw_status_bar(Context& context, Rect rect);

/// Each is drawn at the right end of `rect`, in as much of it as it needs.
void draw_colour_bar(Context& context, Rect rect);
void draw_play_bar(Context& context, Rect rect);

}  // namespace gridlens::ui
