#include "ui/shell/panels.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

Panels::Panels() {
    for (const PanelKind& kind : panel_kinds()) panels_.push_back(kind.make());
}

void Panels::update(Context& context) {
    context.workspace.hover = {};
    for (const PanelKind& kind : panel_kinds()) update(context, kind);
}

void Panels::update(Context& context, const PanelKind& kind) try {
    panel(kind).update(context);
} catch (const Error& error) {  // A capture on a GPU can be lost.
    context.workspace.notice = {error.what(), true};
}

std::string Panels::badge(const Context& context, const PanelKind& kind) const {
    return context.classroom.asking() ? "" : panel(kind).badge(context);
}

void Panels::draw(Context& context, const PanelKind& kind, Rect rect) {
    const Region region(std::string(kind.name).c_str(), rect, {}, Region::fixed);
    if (kind.needs_run && !context.workspace.current()) {
        if (beside_code(kind.place))
            placeholder(rect, context.workspace.problem() ? "Nothing has run yet." : "Running…");
        return;
    }

    // Reading a capture can fail, since it may live on a GPU. ImGui then closes what the panel left open.
    ImGuiErrorRecoveryState state;
    ImGui::ErrorRecoveryStoreState(&state);
    try {
        panel(kind).draw(context, rect);
    } catch (const std::exception& error) {
        const bool asserts = std::exchange(ImGui::GetIO().ConfigErrorRecoveryEnableAssert, false);
        ImGui::ErrorRecoveryTryToRecoverState(&state);
        ImGui::GetIO().ConfigErrorRecoveryEnableAssert = asserts;
        Pen(rect).fill(rect, theme().panel);
        placeholder(rect, error.what());
        landmark("panel error", rect);
        context.workspace.notice = {error.what(), true};
    }
    // A panel that is drawn later may ask to reveal the selection; the picture sees that in the next frame.
    if (kind.place == Place::grid) context.view.reveal = false;
}

const PanelKind* find_panel(std::string_view name) {
    const auto found = std::ranges::find(panel_kinds(), name == "Code" ? "Source" : name, &PanelKind::name);
    return found == panel_kinds().end() ? nullptr : &*found;
}

const PanelKind& panel_named(std::string_view name) {
    require(find_panel(name) != nullptr);
    return *find_panel(name);
}

const PanelKind& chosen_in(Place place, std::string_view name) {
    const PanelKind* named = find_panel(name);
    return named && named->place == place ? *named : *std::ranges::find(panel_kinds(), place, &PanelKind::place);
}

const PanelKind& chosen_notes(const Context& context) {
    const PanelKind& chosen = chosen_in(Place::notes, context.settings.notes);
    return chosen.is_offered(context) ? chosen : panel_named("Launch");
}

}  // namespace gridlens::ui
