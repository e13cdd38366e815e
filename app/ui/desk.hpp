#pragma once

#include <memory>
#include <vector>

#include "ui/panel.hpp"

namespace gridlens::ui {

/// Lays the panels out in their fixed places, with splitters between them and tabs over them.
class Desk {
public:
    Desk();

    /// One whole frame's ImGui calls.
    void draw(Context& context);

private:
    void draw_panels(Context& context, Rect rect);
    /// Cuts the tabs off the left of `strip`, and returns the index of the chosen panel.
    std::size_t draw_tabs(Context& context, Place place, Rect& strip);
    void draw_panel(Context& context, std::size_t index, Rect rect);

    std::vector<std::unique_ptr<Panel>> panels_;  ///< By panel_kinds().
};

}  // namespace gridlens::ui
