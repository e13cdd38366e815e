#pragma once

#include <string>

#include "capture/finding.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

/// True once, when a changed text is entered or the field is left. `prompt` shows while it is empty.
bool text_field(const std::string& name, std::string& value, float width, const char* prompt = "");

/// Words in the accent colour that can be clicked.
bool link(const std::string& name, std::string_view words);

/// Takes room in the layout for something drawn by hand.
Rect reserve(ImVec2 size);

[[nodiscard]] bool pointer_in(Rect rect);

inline constexpr float bar_height = 36;
/// A tinted strip of that height, with buttons at its right. Returns the label of one that was pressed.
std::string_view banner(Rect strip, const char* name, std::string_view words, Colour colour,
                        std::initializer_list<const char*> buttons);

/// Cut from the left of `strip`; true when it is clicked. Its landmark is `kind`, a space and the label.
bool tab(Rect& strip, std::string_view kind, std::string_view label, bool lit, Font font,
         const std::string& badge = {});

[[nodiscard]] Colour colour_of(Severity severity);
/// A disc, a triangle or a ring, so that it does not rest on its hue.
void draw_severity(const Pen& pen, ImVec2 centre, Severity severity);

}  // namespace gridlens::ui
