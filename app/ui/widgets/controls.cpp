#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// As faded as the controls around it.
Colour faded(Colour colour) { return ImGui::GetColorU32(colour); }

void chevron(const Pen& pen, ImVec2 at, float down, Colour colour) {
    pen.list().PathLineTo(at + ImVec2(-px(4), -px(2) * down));
    pen.list().PathLineTo(at + ImVec2(0, px(2) * down));
    pen.list().PathLineTo(at + ImVec2(px(4), -px(2) * down));
    pen.list().PathStroke(colour, 0, 1.5F * ui_scale());
}

}  // namespace

float button_width(std::string_view label) {
    return text_size(label, body_font).x + 2 * ImGui::GetStyle().FramePadding.x;
}

bool button(const char* label, float width, bool lit) {
    if (lit) {
        ImGui::PushStyleColor(ImGuiCol_Button, theme().accent);
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, mix(theme().accent, theme().text, 0.2F));
        ImGui::PushStyleColor(ImGuiCol_Text, ink_on(theme().accent));
    }
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(lit ? 3 : 0);
    landmark(label);
    return pressed;
}

bool checkbox(const char* label, bool& value) {
    const float side = px(16), height = ImGui::GetFrameHeight();
    const std::string shown = shortened(label, small_font, ImGui::GetContentRegionAvail().x - side - px(7));
    const bool pressed = ImGui::InvisibleButton(label, {side + px(7) + text_size(shown, small_font).x, height});
    landmark(label);
    value = value != pressed;
    const Pen pen(item_rect());
    const ImVec2 corner = item_rect().min + ImVec2(0, (height - side) / 2);
    const Rect box{corner, corner + ImVec2(side, side)};
    pen.fill(box, faded(value ? theme().accent : theme().field), 4);
    if (value) {
        for (const ImVec2 point : {ImVec2(0.24F, 0.52F), ImVec2(0.43F, 0.71F), ImVec2(0.77F, 0.31F)})
            pen.list().PathLineTo(corner + point * side);
        pen.list().PathStroke(ink_on(theme().accent), 0, 2 * ui_scale());
    } else {
        pen.outline(box, faded(theme().muted), 1, 4);
    }
    pen.text({box.max.x + px(7), box.centre().y}, shown, faded(theme().text), small_font, left_middle);
    return pressed;
}

bool disclosure(const char* label) {
    ImGui::PushStyleColor(ImGuiCol_Text, 0);  // Hides ImGui's own arrow and label.
    const bool open = ImGui::TreeNodeEx(label, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
    ImGui::PopStyleColor();
    landmark(label);
    const Rect rect = item_rect();
    const Pen pen(rect);
    const Rect taken = pen.text({rect.min.x, rect.centre().y}, label, theme().text, small_bold_font, left_middle);
    pen.line({taken.max.x + px(8), rect.centre().y}, {rect.max.x - px(24), rect.centre().y}, theme().border);
    chevron(pen, {rect.max.x - px(10), rect.centre().y}, open ? -1 : 1, theme().muted);
    return open;
}

float segment_width(std::string_view label) { return std::round(text_size(label, small_font).x) + px(18); }

bool segments(std::span<const std::string_view> labels, std::size_t& chosen, std::string_view lead) {
    const std::size_t was = chosen;
    Rect whole{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetFrameHeight())};
    for (const std::string_view label : labels) whole.max.x += segment_width(label);
    const Pen pen(whole);
    pen.fill(whole, theme().field, 5);
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, 0);
        if (ImGui::InvisibleButton(std::string(labels[i]).c_str(), {segment_width(labels[i]), whole.height()}))
            chosen = i;
        landmark(std::string(lead).append(labels[i]));
        if (i == was) pen.fill(item_rect().inset(px(2)), mix(theme().field, theme().accent, 0.3F), 4);
        pen.text(item_rect().centre(), labels[i], i == was || ImGui::IsItemHovered() ? theme().text : theme().muted,
                 small_font, centred);
    }
    return chosen != was;
}

bool slider(const char* name, float& value, float low, float high, float width) {
    ImGui::InvisibleButton(name, {std::max(width, px(24)), ImGui::GetFrameHeight()});
    const Rect rect = item_rect();
    const float radius = px(6), left = rect.min.x + radius, span = rect.width() - 2 * radius, y = rect.centre().y;
    landmark(name, {{left, rect.min.y}, {left + span, rect.max.y}});
    const bool held = ImGui::IsItemActive();
    if (held) value = std::lerp(low, high, std::clamp((ImGui::GetMousePos().x - left) / span, 0.F, 1.F));
    const float at = left + span * std::clamp((value - low) / (high - low), 0.F, 1.F);
    const Pen pen(rect.inset(-px(2)));
    pen.fill({{left, y - px(2)}, {left + span, y + px(2)}}, faded(theme().border), 2);
    pen.fill({{left, y - px(2)}, {at, y + px(2)}}, faded(theme().accent), 2);
    pen.list().AddCircleFilled({at, y}, radius + (held || ImGui::IsItemHovered() ? px(1) : 0), faded(theme().accent));
    return held;
}

bool drag_number(const std::string& name, std::string_view prefix, std::uint32_t& value, float width,
                 std::uint32_t least) {
    constexpr std::uint32_t most = INT32_MAX;
    const std::uint32_t was = value;
    const bool roomy = ImGui::CalcTextSize(std::to_string(value).c_str()).x + px(18) < width;
    ImGui::SetNextItemWidth(width);
    // Slow enough to stop on any small number, and faster as it grows.
    const float speed = std::max(0.15F, static_cast<float>(value) / 250) / ui_scale();
    const bool padded = !prefix.empty() && roomy && !ImGui::GetIO().WantTextInput;
    ImGui::DragScalar(("##" + name).c_str(), ImGuiDataType_U32, &value, speed, &least, &most, padded ? "   %u" : "%u",
                      ImGuiSliderFlags_AlwaysClamp);
    landmark(name);
    const bool typing = ImGui::IsItemActive() && ImGui::GetIO().WantTextInput;
    if (!typing && (ImGui::IsItemHovered() || ImGui::IsItemActive())) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!typing && roomy)
        Pen(item_rect())
            .text({item_rect().min.x + px(6), item_rect().centre().y}, prefix, faded(theme().muted), small_font,
                  left_middle);
    hint("Drag, or click and type");
    return value != was;
}

bool begin_choices(const char* name, std::string_view shown, float width) {
    const Rect rect{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImVec2(width, ImGui::GetFrameHeight())};
    ImDrawList* const owner = ImGui::GetWindowDrawList();
    landmark(name, rect);
    ImGui::SetNextItemWidth(width);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y - rect.max.y - px(12)});
    const bool open = ImGui::BeginCombo((std::string("##") + name).c_str(), nullptr, ImGuiComboFlags_NoArrowButton);
    // An open list is the current window by now.
    const Pen pen(rect, owner);
    pen.text({rect.min.x + px(8), rect.centre().y}, shortened(shown, body_font, width - px(30)), faded(theme().text),
             body_font, left_middle);
    chevron(pen, {rect.max.x - px(13), rect.centre().y}, 1, faded(theme().muted));
    return open;
}

bool choice(std::string_view label, bool chosen, std::string_view detail) {
    const float width = text_size(label, body_font).x + (detail.empty() ? 0 : text_size(detail, small_font).x + px(24));
    // As a string, a file's name would lose all that stands before a ###.
    ImGui::PushID(static_cast<int>(ImHashData(label.data(), label.size())));
    const bool pressed = ImGui::Selectable("##choice", chosen, ImGuiSelectableFlags_SpanAvailWidth, {width, 0});
    ImGui::PopID();
    const Rect rect = item_rect();
    landmark(label, rect);
    const Pen pen(rect);
    const float left = ImGui::GetCursorScreenPos().x;
    pen.text({left, rect.centre().y}, label, faded(theme().text), body_font, left_middle);
    pen.text({left + ImGui::GetContentRegionAvail().x, rect.centre().y}, detail, faded(theme().muted), small_font,
             right_middle);
    return pressed;
}

bool begin_dialog(const char* id, std::string_view title, ImVec2 size_points) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, centred);
    ImGui::SetNextWindowSize(
        {std::min(px(size_points.x), screen.x - px(24)), std::min(px(size_points.y), screen.y - px(24))});
    if (!ImGui::BeginPopupModal(id, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return false;
    landmark(id, {ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()});
    caption(title, theme().text, title_font);
    align_right(px(28));
    if (icon_button("Close", Icon::close) || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    return true;
}

bool icon_button(const char* name, Icon icon, bool lit) {
    const bool pressed = ImGui::InvisibleButton(name, {px(28), ImGui::GetFrameHeight()});
    landmark(name);
    const Pen pen(item_rect());
    if (lit || ImGui::IsItemHovered()) pen.fill(item_rect(), faded(lit ? theme().accent : theme().field), 5);
    const Colour ink = faded(lit ? ink_on(theme().accent) : theme().text);
    const auto at = [middle = item_rect().centre()](float x, float y) { return middle + ImVec2(x, y) * ui_scale(); };
    switch (icon) {
        case Icon::play: pen.list().AddTriangleFilled(at(-4, -6), at(6, 0), at(-4, 6), ink); break;
        case Icon::pause:
            for (const float x : {-5.F, 1.F}) pen.fill({at(x, -6), at(x + 4, 6)}, ink, 1);
            break;
        case Icon::back:
            pen.list().AddTriangleFilled(at(5, -5), at(5, 5), at(-2, 0), ink);
            pen.fill({at(-5, -5), at(-3, 5)}, ink);
            break;
        case Icon::forward:
            pen.list().AddTriangleFilled(at(-5, -5), at(2, 0), at(-5, 5), ink);
            pen.fill({at(3, -5), at(5, 5)}, ink);
            break;
        case Icon::more:
            for (const float x : {-5.F, 0.F, 5.F}) pen.circle(at(x, 0), 1.6F, ink);
            break;
        case Icon::close:
            for (const float y : {-4.F, 4.F}) pen.line(at(-4, y), at(4, -y), ink, 1.5F);
            break;
        default: chevron(pen, at(0, 0), icon == Icon::down ? 1 : -1, ink);
    }
    hint(name);
    return pressed;
}

}  // namespace gridlens::ui
