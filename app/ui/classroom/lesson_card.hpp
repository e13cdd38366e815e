#pragma once

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// The open lesson's step: its words, its question and answer, and the way on. The type is as large as fits.
void draw_lesson(Context& context, Rect rect);

/// For the first start.
void draw_lesson_offer(Context& context, Rect rect);

}  // namespace gridlens::ui
