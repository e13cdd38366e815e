#include "ui/widgets/fields.hpp"

#include <imgui_stdlib.h>

namespace gridlens::ui {

bool text_field(const std::string& name, std::string& value, float width, const char* prompt) {
    const std::string was = value;
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint(("##" + name).c_str(), prompt, &value);
    landmark(name);
    return ImGui::IsItemDeactivatedAfterEdit() && value != was;
}

bool link(const std::string& name, std::string_view words) {
    const bool pressed = ImGui::InvisibleButton(name.c_str(), text_size(words, small_font));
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

Colour colour_of(Severity severity) {
    return severity == Severity::error     ? theme().error
           : severity == Severity::warning ? theme().warning
                                           : theme().accent;
}

void draw_severity(const Pen& pen, ImVec2 centre, Severity severity) {
    const float radius = 4.5F * ui_scale();
    const Colour colour = colour_of(severity);
    if (severity == Severity::error) {
        pen.list().AddCircleFilled(centre, radius, colour);
    } else if (severity == Severity::warning) {
        pen.list().AddTriangleFilled(centre + ImVec2(0, -1.1F) * radius, centre + ImVec2(1.2F, 1) * radius,
                                     centre + ImVec2(-1.2F, 1) * radius, colour);
    } else {
        pen.list().AddCircle(centre, radius - ui_scale() / 2, colour, 0, 1.5F * ui_scale());
    }
}

}  // namespace gridlens::ui
