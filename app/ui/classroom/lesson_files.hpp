#pragma once

#include "ui/shell/context.hpp"

// Each asks where to save the lesson that is playing.
namespace gridlens::ui {

void ask_to_copy_lesson(Context& context);
void ask_for_lesson_page(Context& context);

}  // namespace gridlens::ui
