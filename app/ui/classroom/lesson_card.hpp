#pragma once

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// The open lesson's step: its words, its question and answer, and the way on. The type is as large as fits.
void draw_lesson(Context& context, Rect rect);

/// For the first start.
void draw_lesson_offer(Context& context, Rect rect);

/// The lines of code that the step shows, if any, cut from the top of `rect`; all of it where there is no view.
void draw_code_excerpt(Context& context, Rect& rect);

}  // namespace gridlens::ui
