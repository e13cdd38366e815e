#pragma once

#include "ui/shell/context.hpp"

// The one playhead. Its unit follows the place: the launch's time, a scheduler's cycles, or a block's steps.
namespace gridlens::ui {

[[nodiscard]] bool is_playing(const Context& context);
void toggle_playing(Context& context);
/// Call once a frame.
void play_on(Context& context, double seconds);
void step_playhead(Context& context, bool forward);
/// Goes into the Block place if need be.
void step_by_line(Context& context, bool forward);
void play_to_end(Context& context);

void draw_play_bar(Context& context, Rect rect);

}  // namespace gridlens::ui
