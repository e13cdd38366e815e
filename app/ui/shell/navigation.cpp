// The part of Context that says which panels are on show.
#include <algorithm>

#include "ui/shell/panels.hpp"

namespace gridlens::ui {

void Context::show(std::string_view panel) {
    const PanelKind& kind = panel_named(panel);
    if (kind.place == Place::code) return;
    if (kind.place == Place::notes) {
        settings.notes = kind.name;
        return;
    }
    settings.dock_open = kind.place != Place::grid;
    (settings.dock_open ? settings.dock : settings.view) = view.last_in[kind.place] = kind.name;
    view.asked.clear();
    view.code_only = false;
}

void Context::go_to(Place wanted) {
    const PanelKind& last = chosen_in(wanted, view.last_in[wanted]);
    show(wanted == Place::grid    ? chosen_in(wanted, settings.view).name
         : last.is_offered(*this) ? last.name
                                  : chosen_in(wanted, "").name);
}

void Context::show_only(const std::vector<std::string>& panels) {
    settings.dock_open = false;
    for (const std::string& panel : panels) show(panel);
    view.asked = panels;
    view.code_only = panels.empty();
}

bool Context::code_in_sight() const { return !render::drawing_picture() && !(view.presenting && classroom.player()); }

std::vector<const PanelKind*> Context::stack() const {
    std::vector<const PanelKind*> kinds;
    if (view.code_only) return kinds;
    for (const std::string& name : view.asked) {
        const PanelKind& kind = panel_named(name);
        // A lesson's words take the place of the notes.
        const bool at_the_left =
            code_in_sight() && (kind.place == Place::code || (kind.place == Place::notes && !classroom.player()));
        if (!at_the_left && std::ranges::count(kinds, &kind) == 0) kinds.push_back(&kind);
    }
    if (!kinds.empty()) return kinds;

    const PanelKind& wanted = chosen_in(Place::grid, settings.view);
    const PanelKind& picture = wanted.is_offered(*this) ? wanted : panel_named("Data");
    const PanelKind* other = settings.dock_open ? find_panel(settings.dock) : nullptr;
    if (!other || !beside_code(other->place) || other->place == Place::grid) return {&picture};
    return other->under_picture && settings.with_picture ? std::vector{&picture, other} : std::vector{other};
}

Place Context::place() const {
    Place found = Place::grid;
    for (const PanelKind* kind : stack()) found = beside_code(kind->place) ? kind->place : found;
    return found;
}

bool Context::showing(std::string_view panel) const {
    const PanelKind& kind = panel_named(panel);
    if (std::ranges::count(stack(), &kind) > 0) return true;
    return code_in_sight() && (kind.place == Place::code || &kind == &chosen_notes(*this));
}

}  // namespace gridlens::ui
