#pragma once

#include "ui/shell/context.hpp"

// A few lines of code, for where the editor is not in sight. Each is cut from the top of `rect`.
namespace gridlens::ui {

/// Those that a lesson's step shows, if any. They take all of `rect` where the step has no view.
void draw_code_excerpt(Context& context, Rect& rect);

/// Of the current run's source. It draws nothing where a lesson shows an excerpt.
void draw_lines_around(const Context& context, Rect& rect, int line, int count);

}  // namespace gridlens::ui
