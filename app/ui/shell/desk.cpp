#include "ui/shell/desk.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "ui/classroom/lesson_card.hpp"
#include "ui/shell/bars.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr float strip_height = 36, splitter_width = 4;
/// The size, in points, at which the panels have just their set sizes. They give way in a smaller window.
constexpr ImVec2 usual_window{1280, 720};

/// Cuts a panel and its splitter off one side of `rect`. Dragging changes `points`, the panel's width or height.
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

void rule_under(Rect strip) { Pen(strip).fill(Rect(strip).cut_bottom(px(1)), theme().border); }

/// Cuts the tabs off the left of `strip`, and returns the chosen panel.
const PanelKind& draw_tabs(Context& context, const Panels& panels, Place place, Rect& strip) {
    const PanelKind& chosen = chosen_in(context.settings, place);
    const Pen pen(strip);
    const float padding = px(strip.width() < px(place == Place::dock ? 1150 : 640) ? 6 : 11);
    strip.cut_left(px(4));
    for (const PanelKind& kind : panel_kinds()) {
        if (kind.place != place) continue;
        const std::string name(kind.name), badge = panels.badge(context, kind);
        const float name_width = text_size(name, bold_font).x;
        Rect tab = strip.cut_left(
            std::round(name_width + 2 * padding + (badge.empty() ? 0 : text_size(badge, small_font).x + px(15))));
        if (tab.width() < 1) break;
        ImGui::SetCursorScreenPos(tab.min);
        if (ImGui::InvisibleButton(name.c_str(), tab.size())) context.show(name);
        landmark("tab " + name);
        if (place == Place::dock) explain(name);
        const bool lit = &kind == &chosen && context.showing(name);
        pen.text({tab.min.x + padding + name_width / 2, tab.centre().y}, name,
                 lit || ImGui::IsItemHovered() ? theme().text : theme().muted, lit ? bold_font : body_font, centred);
        if (!badge.empty()) pen.tag({tab.max.x - padding, tab.centre().y}, badge, right_middle, theme().field);
        if (lit) pen.fill(tab.cut_bottom(px(2)), theme().accent);
    }
    return chosen;
}

/// The launch, under the lesson or the offer of one.
void draw_left(Context& context, Panels& panels, Rect rect) {
    const bool in_lesson = context.classroom.player() != nullptr;
    if (in_lesson || context.view.offer_lesson) {
        const Rect card =
            rect.cut_top(in_lesson ? std::max(std::round(rect.height() * 0.7F), rect.height() - px(520)) : px(86));
        in_lesson ? draw_lesson(context, card) : draw_lesson_offer(context, card);
        Pen(rect).fill(rect.cut_top(px(splitter_width)), theme().window);
    }
    panels.draw(context, panel_named("Launch"), rect);
}

void draw_dock(Context& context, Panels& panels, Rect dock) {
    Rect strip = dock.cut_top(px(strip_height));
    rule_under(strip);
    const bool open = context.settings.dock_open || context.view.dock_maximised;
    const PanelKind& docked = draw_tabs(context, panels, Place::dock, strip);
    ImGui::SetCursorScreenPos(strip.cut_right(px(38)).min + ImVec2(px(5), px(5)));
    if (icon_button(open ? "Hide the lower panel" : "Show the lower panel", open ? Icon::down : Icon::up)) {
        context.settings.dock_open = !open;
        context.view.dock_maximised = false;
    }
    strip.cut_left(px(12));
    draw_play_bar(context, strip);
    if (open) panels.draw(context, docked, dock);
}

}  // namespace

void draw_desk(Context& context, Panels& panels, Rect rect) {
    Settings& settings = context.settings;
    const ViewState& view = context.view;
    draw_left(context, panels, split_off("left splitter", rect, &Rect::cut_left, settings.left, 264, 0.36F));
    draw_code_excerpt(context, rect);
    if (view.code_only) return;

    // The Inspector keeps the whole height where the dock is wide enough without it.
    const auto cut_inspector = [&] {
        return split_off("right splitter", rect, &Rect::cut_right, settings.right, 224, 0.36F);
    };
    const bool tall_inspector = rect.width() >= px(settings.right + 1000);
    Rect inspector = tall_inspector ? cut_inspector() : Rect{}, dock;
    if (view.dock_maximised) {
        dock = std::exchange(rect, {});
    } else if (settings.dock_open) {
        dock = split_off("dock splitter", rect, &Rect::cut_bottom, settings.bottom, 150, 0.75F);
    } else {
        dock = rect.cut_bottom(px(strip_height));
        Pen(rect).fill(Rect(rect).cut_bottom(px(splitter_width)), theme().window);
        rect.cut_bottom(px(splitter_width));
    }

    if (!view.dock_maximised) {
        if (!tall_inspector) inspector = cut_inspector();
        Rect strip = rect.cut_top(px(strip_height));
        rule_under(strip);
        const PanelKind& shown = draw_tabs(context, panels, Place::centre, strip);
        if (shown.coloured) draw_colour_bar(context, strip);
        panels.draw(context, shown, rect);
    }
    draw_dock(context, panels, dock);

    // Last, since it shows what the others found under the pointer.
    if (inspector.width() > 0) panels.draw(context, panel_named("Inspector"), inspector);
}

}  // namespace gridlens::ui
