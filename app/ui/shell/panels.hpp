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
    void draw(Context& context, const PanelKind& kind, Rect rect);
    [[nodiscard]] std::string badge(const Context& context, const PanelKind& kind) const;

private:
    [[nodiscard]] Panel& panel(const PanelKind& kind) const { return *panels_.at(&kind - panel_kinds().data()); }

    std::vector<std::unique_ptr<Panel>> panels_;  ///< By panel_kinds().
};

/// The panel whose tab is chosen in a place.
[[nodiscard]] const PanelKind& chosen_in(const Settings& settings, Place place);
[[nodiscard]] const PanelKind& panel_named(std::string_view name);

}  // namespace gridlens::ui
