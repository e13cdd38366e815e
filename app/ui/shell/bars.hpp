#pragma once

#include "ui/shell/context.hpp"

// The strips around the panels.
namespace gridlens::ui {

/// Cut from the left of `rect`.
void draw_menu_bar(Context& context, Rect& rect);
/// Opens the dialog that a command has asked for, and draws the pages of help.
void draw_help(Context& context);

void draw_status_bar(Context& context, Rect rect);

/// What runs, with which grid and block, on what, and how that went.
void draw_launch_bar(Context& context, Rect rect);

/// The colouring of a picture, or that of a block. Each cuts what it needs from the right of `rect`.
void draw_colour_bar(Context& context, Rect& rect);
void draw_variable_bar(Context& context, Rect& rect);

}  // namespace gridlens::ui
