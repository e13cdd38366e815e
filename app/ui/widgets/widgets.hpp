#pragma once

#include <span>
#include <string>
#include <string_view>

#include "render/pen.hpp"
#include "ui/widgets/landmarks.hpp"

// The window's controls. Each leaves a landmark under its name, and all text is shown as it is, never as a format.
namespace gridlens::ui {

using namespace render;

/// An ImGui child window over a rectangle, for as long as it lives.
class Region {
public:
    Region(const char* id, Rect rect, ImVec2 padding_points = {}, ImGuiWindowFlags flags = 0);
    ~Region() { ImGui::EndChild(); }
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;

    static constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
};

/// Begins the one ImGui window, which covers the screen, and returns its rectangle. End it with ImGui::End.
Rect begin_screen(ImGuiWindowFlags flags = 0);

/// A row of controls, cut from the top of a panel; a picture has none. Put ImGui::SameLine between them.
class Toolbar : Region {
public:
    explicit Toolbar(Rect& panel) : Region("toolbar", panel.cut_top(px(drawing_picture() ? 0 : 36)), {10, 5}, fixed) {}
};

class UseFont {
public:
    explicit UseFont(Font font) { ImGui::PushFont(face_of(font), font.size); }
    ~UseFont() { ImGui::PopFont(); }
    UseFont(const UseFont&) = delete;
    UseFont& operator=(const UseFont&) = delete;
};

/// Greys out the controls made while it lives.
class Disabled {
public:
    explicit Disabled(bool disabled) { ImGui::BeginDisabled(disabled); }
    ~Disabled() { ImGui::EndDisabled(); }
    Disabled(const Disabled&) = delete;
    Disabled& operator=(const Disabled&) = delete;
};

/// Of the last ImGui item.
[[nodiscard]] Rect item_rect();

/// With an ellipsis, if it is wider than `width`.
[[nodiscard]] std::string shortened(std::string_view text, Font font, float width);

void text(std::string_view words, Colour colour = theme().text, Font font = body_font);
void wrapped(std::string_view words, Colour colour = theme().text, Font font = small_font);
/// In line with the controls beside it, and cut to the room that is left less `reserve`.
void caption(std::string_view words, Colour colour = theme().muted, Font font = small_font, float reserve = 0);
/// A small title over a group, with a rule after it. A glossary term is explained.
void heading(std::string_view words);
/// A tinted box for an error or a warning.
void callout(std::string_view words, Colour colour);
/// In the middle of a panel that has nothing to show.
void placeholder(Rect rect, std::string_view words);

void tooltip(std::string_view words, std::string_view title = {});
/// A tooltip for the last item.
void hint(std::string_view words);
/// Gives it the glossary's explanation of a term. Case does not matter, and other words are passed over.
void explain(std::string_view term);

/// Continues the line so that `width` more ends at its right edge.
void align_right(float width);
// In controls.cpp.
[[nodiscard]] float button_width(std::string_view label);

bool button(const char* label, float width = 0, bool lit = false);
bool checkbox(const char* label, bool& value);
/// A heading that opens and closes what follows it; ImGui::SetNextItemOpen applies. True while open.
bool disclosure(const char* label);
/// One of a few choices, side by side. Their landmarks begin with `lead`.
bool segments(std::span<const std::string_view> labels, std::size_t& chosen, std::string_view lead = {});
[[nodiscard]] float segment_width(std::string_view label);
bool slider(const char* name, float& value, float low, float high, float width);
/// A number that is dragged, or clicked and typed. `prefix` is drawn inside it.
bool drag_number(const std::string& name, std::string_view prefix, std::uint32_t& value, float width,
                 std::uint32_t least = 1);

/// If it returns true, list `choice`s and then call ImGui::EndCombo.
bool begin_choices(const char* name, std::string_view shown, float width);
bool choice(std::string_view label, bool chosen, std::string_view detail = {});

/// A modal window in the middle, opened by ImGui::OpenPopup and closed by Esc. If true, end it with ImGui::EndPopup.
bool begin_dialog(const char* id, std::string_view title, ImVec2 size_points);

enum class Icon { play, pause, back, forward, up, down, close, more };
bool icon_button(const char* name, Icon icon, bool lit = false);

}  // namespace gridlens::ui
