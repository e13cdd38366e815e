#pragma once

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

/// Ticks at round times; the strip's ends are given in nanoseconds.
void draw_time_axis(Rect strip, double from, double to);

}  // namespace gridlens::ui
