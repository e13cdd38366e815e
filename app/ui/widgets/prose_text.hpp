#pragma once

#include "lesson/prose.hpp"

// A lesson's paragraphs, wrapped to a width, with code, figures and terms each in its own type. `size` is in points.
namespace gridlens::ui {

[[nodiscard]] float prose_height(const Prose& prose, float size, float width);

/// As one ImGui item. A term from the glossary is explained on hover.
void draw_prose(const Prose& prose, float size, float width);

}  // namespace gridlens::ui
