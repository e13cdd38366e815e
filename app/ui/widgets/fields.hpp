#pragma once

#include <string>

#include "capture/finding.hpp"
#include "ui/widgets/widgets.hpp"

// Small controls that the views for finding a kernel's mistakes share.
namespace gridlens::ui {

/// True once, when a changed text is entered or the field is left. `prompt` shows while it is empty.
bool text_field(const std::string& name, std::string& value, float width, const char* prompt = "");

/// Words in the accent colour that can be clicked.
bool link(const std::string& name, std::string_view words);

/// Takes room in the layout for something drawn by hand.
Rect reserve(ImVec2 size);

[[nodiscard]] bool pointer_in(Rect rect);

[[nodiscard]] Colour colour_of(Severity severity);
/// A disc, a triangle or a ring, so that it does not rest on its hue.
void draw_severity(const Pen& pen, ImVec2 centre, Severity severity);

}  // namespace gridlens::ui
