#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "ui/shell/panel.hpp"

namespace gridlens::ui {

/// One of each panel, for whichever layout is drawing them: the desk, presenting or a figure.
class Panels {
public:
    Panels();

    /// Call once a frame, before any is drawn.
    void update(Context& context);
    void update(Context& context, const PanelKind& kind);
    void draw(Context& context, const PanelKind& kind, Rect rect);
    [[nodiscard]] std::string badge(const Context& context, const PanelKind& kind) const;

private:
    [[nodiscard]] Panel& panel(const PanelKind& kind) const { return *panels_.at(&kind - panel_kinds().data()); }

    std::vector<std::unique_ptr<Panel>> panels_;  ///< By panel_kinds().
};

/// Null for a name that no panel has. Code is another name for Source.
[[nodiscard]] const PanelKind* find_panel(std::string_view name);
[[nodiscard]] const PanelKind& panel_named(std::string_view name);
/// The place's panel of this name, or else its first.
[[nodiscard]] const PanelKind& chosen_in(Place place, std::string_view name);
[[nodiscard]] const PanelKind& chosen_notes(const Context& context);

}  // namespace gridlens::ui
