#pragma once

#include <optional>
#include <string>

#include "render/legend.hpp"
#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// What the pointer does to a canvas in this frame. Any button drags; a left press that does not move is a click.
struct Pointer {
    std::optional<ImVec2> over;  ///< Empty while a button drags.
    ImVec2 drag;
    float zoom = 1;  ///< The factor of the wheel, or of a pinch.
    bool clicked = false, double_clicked = false;
};

/// Lays an invisible control over the pane. The pinned pane's landmark has " pinned" after the name.
[[nodiscard]] Pointer pointer_on(const std::string& name, const Pane& pane);

/// Pans and zooms, from a little smaller than `fitted` up to cells of `largest` points, and never right off the plane.
void steer(render::Camera& camera, const Pointer& pointer, Rect rect, const render::Camera& fitted, render::Cell plane,
           float largest);

/// Pans to a cell if it is out of sight.
void bring_into_view(render::Camera& camera, Rect rect, render::Cell cell);

/// Shows what is under the pointer in the Inspector, and selects it on a click. A click on nothing, or on the
/// selection, clears it.
void offer(Context& context, const Pointer& pointer, const Selection& under);

/// Draws a legend in a strip cut from the bottom of `rect`.
void legend_below(Rect& rect, const render::Legend& legend);

}  // namespace gridlens::ui
