#include "ui/shell/desk.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "ui/classroom/lesson_card.hpp"
#include "ui/shell/bars.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

constexpr float splitter_width = 4;
/// The size, in points, at which the panels have just their set sizes. They give way in a smaller window.
constexpr ImVec2 usual_window{1280, 720};

void draw_notes(Context& context, Panels& panels, Rect rect) {
    Rect strip = rect.cut_top(px(30));
    Pen(strip).fill(Rect(strip).cut_bottom(px(1)), theme().border);
    strip.cut_left(px(4));
    for (const PanelKind& kind : panel_kinds()) {
        if (kind.place != Place::notes || !kind.is_offered(context)) continue;
        if (tab(strip, "tab", kind.name, &kind == &chosen_notes(context), small_bold_font, panels.badge(context, kind)))
            context.show(kind.name);
    }
    // A lesson may have put these notes beside the code.
    const PanelKind& chosen = chosen_notes(context);
    if (std::ranges::count(context.stack(), &chosen) > 0)
        return placeholder(rect, "This step shows them beside the code.");
    panels.draw(context, chosen, rect);
}

}  // namespace

Rect split_off(const char* name, Rect& rect, Rect (Rect::*cut)(float), float& points, float least, float most_share) {
    const bool upright = cut != &Rect::cut_bottom;
    const float most = (upright ? rect.width() : rect.height()) * most_share / ui_scale();
    const ImVec2 growth = ImGui::GetIO().DisplaySize / (usual_window * ui_scale());
    const float stretch = upright ? std::min(growth.x, 1.F) : std::min(growth.y, std::sqrt(growth.y));
    const Rect panel = (rect.*cut)(px(std::min(std::max(points * stretch, least), most))),
               bar = (rect.*cut)(px(splitter_width));
    ImGui::SetCursorScreenPos(bar.min);
    ImGui::InvisibleButton(name, ImMax(bar.size(), {1, 1}));
    landmark(name);
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (lit) ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    if (ImGui::IsItemActive()) {
        const ImVec2 mouse = ImGui::GetMousePos();
        const float reach = !upright                 ? panel.max.y - mouse.y
                            : cut == &Rect::cut_left ? mouse.x - panel.min.x
                                                     : panel.max.x - mouse.x;
        points = std::min(std::max(reach / ui_scale() - splitter_width / 2, least), most) / stretch;
    }
    Pen(bar).fill(bar, lit ? theme().accent : theme().window);
    return panel;
}

void draw_code_side(Context& context, Panels& panels, Rect& whole) {
    Rect rect = split_off("left splitter", whole, &Rect::cut_left, context.settings.code, 300, 0.6F);
    const PanelKind& notes = chosen_notes(context);
    if (context.view.offer_lesson) draw_lesson_offer(context, rect.cut_bottom(px(bar_height)));
    if (notes.name == "Lesson") {
        draw_notes(context, panels, rect.cut_bottom(std::min(std::round(rect.height() * 0.58F), px(460))));
    } else if (!context.view.presenting || notes.name != "Launch") {
        draw_notes(context, panels,
                   split_off("notes splitter", rect, &Rect::cut_bottom, context.settings.bottom, 30, 0.75F));
    }
    panels.draw(context, panel_named("Source"), rect);
}

void draw_desk(Context& context, Panels& panels, Rect rect) {
    Rect top = rect.cut_top(px(bar_height));
    Pen(top).fill(top, theme().window);
    draw_menu_bar(context, top);
    draw_launch_bar(context, top);
    draw_code_side(context, panels, rect);
    draw_picture_side(context, panels, rect);
}

}  // namespace gridlens::ui
