#include "ui/desk.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "ui/bars.hpp"
#include "ui/commands.hpp"
#include "ui/source_dialogs.hpp"
#include "ui/widgets.hpp"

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

std::size_t first_in(Place place) {
    return std::ranges::find(panel_kinds(), place, &PanelKind::place) - panel_kinds().begin();
}

void rule_under(Rect strip) { Pen(strip).fill(Rect(strip).cut_bottom(px(1)), theme().border); }

}  // namespace

Desk::Desk() {
    for (const PanelKind& kind : panel_kinds()) panels_.push_back(kind.make());
}

void Desk::draw(Context& context) {
    landmarks().clear();
    context.workspace.hover = {};
    for (const std::unique_ptr<Panel>& panel : panels_) panel->update(context);

    Rect rect{{}, ImGui::GetIO().DisplaySize};
    ImGui::SetNextWindowPos(rect.min);
    ImGui::SetNextWindowSize(rect.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("gridlens", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoBringToFrontOnFocus | Region::fixed);
    ImGui::PopStyleVar(2);
    const Rect menu_bar = rect.cut_top(ImGui::GetFrameHeight());
    ImGui::GetBackgroundDrawList()->AddRectFilled(menu_bar.min, menu_bar.max, theme().window);

    run_keys(context);
    draw_menus(context);
    const Rect status = rect.cut_bottom(ImGui::GetFrameHeight());
    draw_panels(context, rect);
    draw_status_bar(context, status);
    confirm_quitting(context);
    context.files.draw();
    ImGui::End();
}

void Desk::draw_panels(Context& context, Rect rect) {
    Settings& settings = context.settings;
    ViewState& view = context.view;
    draw_panel(context, first_in(Place::left),
               split_off("left splitter", rect, &Rect::cut_left, settings.left, 264, 0.36F));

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
        const std::size_t shown = draw_tabs(context, Place::centre, strip);
        if (panel_kinds()[shown].coloured) draw_colour_bar(context, strip);
        // A panel further on may ask to reveal the selection; the view sees that in the next frame.
        draw_panel(context, shown, rect);
        view.reveal = false;
    }
    view.nudge = {};

    Rect strip = dock.cut_top(px(strip_height));
    rule_under(strip);
    const bool open = settings.dock_open || view.dock_maximised;
    const std::size_t docked = draw_tabs(context, Place::dock, strip);
    ImGui::SetCursorScreenPos(strip.cut_right(px(38)).min + ImVec2(px(5), px(5)));
    if (icon_button(open ? "Hide the lower panel" : "Show the lower panel", open ? Icon::down : Icon::up)) {
        settings.dock_open = !open;
        view.dock_maximised = false;
    }
    strip.cut_left(px(12));
    draw_play_bar(context, strip);
    if (open) draw_panel(context, docked, dock);

    // Last, since it shows what the others found under the pointer.
    if (inspector.width() > 0) draw_panel(context, first_in(Place::right), inspector);
}

std::size_t Desk::draw_tabs(Context& context, Place place, Rect& strip) {
    const std::span<const PanelKind> kinds = panel_kinds();
    const std::string& wanted = place == Place::dock ? context.settings.dock : context.settings.view;
    const auto named =
        std::ranges::find_if(kinds, [&](const PanelKind& kind) { return kind.place == place && kind.name == wanted; });
    const std::size_t chosen = named == kinds.end() ? first_in(place) : named - kinds.begin();
    const bool showing = place != Place::dock || context.settings.dock_open || context.view.dock_maximised;

    const Pen pen(strip);
    const float padding = px(strip.width() < px(place == Place::dock ? 1150 : 500) ? 6 : 11);
    strip.cut_left(px(4));
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (kinds[i].place != place) continue;
        const std::string name(kinds[i].name), badge = panels_[i]->badge(context);
        const float name_width = text_size(name, bold_font).x;
        Rect tab = strip.cut_left(
            std::round(name_width + 2 * padding + (badge.empty() ? 0 : text_size(badge, small_font).x + px(15))));
        if (tab.width() < 1) break;
        ImGui::SetCursorScreenPos(tab.min);
        if (ImGui::InvisibleButton(name.c_str(), tab.size())) context.show(name);
        landmark("tab " + name);
        if (place == Place::dock) explain(name);
        const bool lit = i == chosen && showing;
        pen.text({tab.min.x + padding + name_width / 2, tab.centre().y}, name,
                 lit || ImGui::IsItemHovered() ? theme().text : theme().muted, lit ? bold_font : body_font, centred);
        if (!badge.empty()) pen.tag({tab.max.x - padding, tab.centre().y}, badge, right_middle, theme().field);
        if (lit) pen.fill(tab.cut_bottom(px(2)), theme().accent);
    }
    return chosen;
}

void Desk::draw_panel(Context& context, std::size_t index, Rect rect) {
    const PanelKind& kind = panel_kinds()[index];
    const Region region(std::string(kind.name).c_str(), rect, {}, Region::fixed);
    if (kind.needs_run && !context.workspace.current()) {
        if (kind.place == Place::centre)
            placeholder(rect, context.workspace.problem() ? "Nothing has run yet; the panel on the left says why."
                                                          : "Running…");
        return;
    }

    // Reading a capture can fail, since it may live on a GPU. ImGui then closes what the panel left open.
    ImGuiErrorRecoveryState state;
    ImGui::ErrorRecoveryStoreState(&state);
    try {
        panels_[index]->draw(context, rect);
    } catch (const std::exception& error) {
        const bool asserts = std::exchange(ImGui::GetIO().ConfigErrorRecoveryEnableAssert, false);
        ImGui::ErrorRecoveryTryToRecoverState(&state);
        ImGui::GetIO().ConfigErrorRecoveryEnableAssert = asserts;
        Pen(rect).fill(rect, theme().panel);
        placeholder(rect, error.what());
        landmark("panel error", rect);
        context.workspace.notice = {error.what(), true};
    }
}

}  // namespace gridlens::ui
