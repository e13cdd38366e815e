#include "ui/widgets/fields.hpp"

#include <imgui_stdlib.h>

#include <cmath>

namespace gridlens::ui {

bool text_field(const std::string& name, std::string& value, float width, const char* prompt) {
    const std::string was = value;
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint(("##" + name).c_str(), prompt, &value);
    landmark(name);
    return ImGui::IsItemDeactivatedAfterEdit() && value != was;
}

bool link(const std::string& name, std::string_view words) {
    const bool pressed = ImGui::InvisibleButton(name.c_str(), ImMax(text_size(words, small_font), {1, 1}));
    landmark(name);
    const Rect rect = item_rect();
    const Pen pen(rect.inset(-1));
    pen.text(rect.min, words, theme().accent);
    if (ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        pen.fill(Rect(rect).cut_bottom(px(1)), theme().accent);
    }
    return pressed;
}

Rect reserve(ImVec2 size) {
    ImGui::Dummy(size);
    return item_rect();
}

bool pointer_in(Rect rect) { return ImGui::IsWindowHovered() && rect.contains(ImGui::GetMousePos()); }

std::string_view banner(Rect strip, const char* name, std::string_view words, Colour colour,
                        std::initializer_list<const char*> buttons) {
    Pen(strip).fill(strip, mix(theme().panel, colour, 0.18F));
    landmark(name, strip);
    const Region region(name, strip, {10, 5}, Region::fixed);
    float width = 0;
    for (const char* label : buttons) width += button_width(label) + ImGui::GetStyle().ItemSpacing.x;
    caption(words, colour, small_bold_font, width);
    align_right(width - ImGui::GetStyle().ItemSpacing.x);
    std::string_view pressed;
    for (const char* label : buttons) {
        if (button(label)) pressed = label;
        ImGui::SameLine();
    }
    ImGui::Dummy({});
    return pressed;
}

bool tab(Rect& strip, std::string_view kind, std::string_view label, bool lit, Font font, const std::string& badge) {
    const float padding = px(10), width = text_size(label, font).x;
    Rect rect =
        strip.cut_left(std::round(width + 2 * padding + (badge.empty() ? 0 : text_size(badge, small_font).x + px(15))));
    if (rect.width() < 1) return false;
    const std::string name = std::string(kind).append(" ").append(label);
    ImGui::SetCursorScreenPos(rect.min);
    const bool pressed = ImGui::InvisibleButton(name.c_str(), ImMax(rect.size(), {1, 1}));
    landmark(name);
    const Pen pen(rect);
    pen.text({rect.min.x + padding, rect.centre().y}, label,
             lit || ImGui::IsItemHovered() ? theme().text : theme().muted, font, left_middle);
    if (!badge.empty()) pen.tag({rect.max.x - padding, rect.centre().y}, badge, right_middle, theme().field);
    if (lit) pen.fill(rect.cut_bottom(px(2)), theme().accent);
    return pressed;
}

Colour colour_of(Severity severity) {
    return severity == Severity::error     ? theme().error
           : severity == Severity::warning ? theme().warning
                                           : theme().accent;
}

void draw_severity(const Pen& pen, ImVec2 centre, Severity severity) {
    const float radius = 4.5F * ui_scale();
    const Colour colour = colour_of(severity);
    if (severity == Severity::error) {
        pen.circle(centre, 4.5F, colour);
    } else if (severity == Severity::warning) {
        pen.triangle(centre + ImVec2(0, -1.1F) * radius, centre + ImVec2(1.2F, 1) * radius,
                     centre + ImVec2(-1.2F, 1) * radius, colour);
    } else {
        pen.circle(centre, 4, colour, 1.5F);
    }
}

}  // namespace gridlens::ui
