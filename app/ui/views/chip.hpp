#pragma once

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// The chip as a tile for each SM, which a click selects. At rest a tile shows how many blocks its SM ran; under a
/// playhead, those that are resident. Tiles leave the landmarks "SM 0", "SM 1" and so on.
void draw_chip(Context& context, const Pane& pane);

/// One SM at one moment: its blocks, its schedulers' warp slots, and the registers and shared memory in use.
void draw_opened_sm(Context& context, const Run& run, SmId sm, Rect rect);

}  // namespace gridlens::ui
