#pragma once

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// Cut from the top of the picture: why the size or budget on show fails and the ways to that, or that all is solved.
void draw_exercise_band(Context& context, Rect& rect);

/// For the Learn menu.
void draw_exercise_list(Context& context);

}  // namespace gridlens::ui
