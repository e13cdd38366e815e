#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// One part of the window. It reads the context and asks it for changes; it keeps only what is its own.
class Panel {
public:
    virtual ~Panel() = default;

    /// Called inside an ImGui child window that covers `rect`, with no padding. An Error thrown here is shown there.
    virtual void draw(Context& context, Rect rect) = 0;

    /// Called each frame before any panel is drawn, whether this one is showing or not.
    virtual void update(Context& /*context*/) {}

    /// A few characters beside the tab's name, such as a count.
    [[nodiscard]] virtual std::string badge(const Context& /*context*/) const { return {}; }
};

struct PanelKind {
    std::string_view name;
    Place place;
    std::unique_ptr<Panel> (*make)();
    bool coloured = false;       ///< It follows the colouring, so that control is shown with it.
    bool timed = false;          ///< Likewise the playhead.
    bool under_picture = false;  ///< The picture may stand over it.
    bool needs_run = true;       ///< It is drawn only once there is a current run.
    bool (*offered)(const Context&) = nullptr;
    std::string_view label;  ///< Where its tab does not bear its name.

    [[nodiscard]] bool is_offered(const Context& context) const { return !offered || offered(context); }
    [[nodiscard]] std::string_view tab() const { return label.empty() ? name : label; }
};

/// Every panel, in the order of the tabs.
[[nodiscard]] std::span<const PanelKind> panel_kinds();

}  // namespace gridlens::ui
