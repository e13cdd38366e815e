#include "ui/widgets/pointer.hpp"

#include <algorithm>
#include <cmath>

#include "ui/widgets/gesture.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

Pointer pointer_on(const std::string& name, const Pane& pane) {
    const std::string id = pane.index == 0 ? name : name + " pinned";
    ImGui::SetCursorScreenPos(pane.rect.min);
    const bool released =
        ImGui::InvisibleButton(id.c_str(), {std::max(pane.rect.width(), 1.F), std::max(pane.rect.height(), 1.F)},
                               ImGuiButtonFlags_MouseButtonMask_);
    landmark(id);
    const ImGuiIO& io = ImGui::GetIO();
    Pointer pointer;
    for (const ImGuiMouseButton which : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
        if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(which, px(3))) continue;
        pointer.drag = io.MouseDelta;
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
        return pointer;
    }
    if (!ImGui::IsItemHovered()) return pointer;
    pointer.over = io.MousePos;
    const Gesture fingers = std::exchange(gesture(), {});
    pointer.drag = fingers.pan;
    pointer.zoom = std::pow(1.25F, io.MouseWheel) * fingers.zoom;
    const bool still =
        released && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && io.MouseDragMaxDistanceSqr[0] < px(3) * px(3);
    pointer.double_clicked = still && io.MouseClickedLastCount[0] == 2;
    pointer.clicked = still && !pointer.double_clicked;
    return pointer;
}

void steer(Camera& camera, const Pointer& pointer, Rect rect, const Camera& fitted, Cell plane, float largest) {
    if (camera.fitted) camera = fitted;
    if (pointer.drag != ImVec2()) camera = pan(camera, pointer.drag);
    if (pointer.zoom != 1) {
        const double zoom =
            std::clamp<double>(camera.zoom * pointer.zoom, std::min<double>(fitted.zoom / 4, 1), px(largest));
        camera = zoom_about({rect, camera}, *pointer.over, zoom / camera.zoom);
    }
    const double reach_x = 0.4 * rect.width() / camera.zoom, reach_y = 0.4 * rect.height() / camera.zoom;
    camera.centre = {std::clamp(camera.centre.x, -reach_x, plane.x + reach_x),
                     std::clamp(camera.centre.y, -reach_y, plane.y + reach_y)};
}

void bring_into_view(Camera& camera, Rect rect, Cell cell) {
    if (camera.fitted || rect.inset(px(40)).contains(Viewport{rect, camera}.rect_of(cell).centre())) return;
    camera.centre = {cell.x + 0.5, cell.y + 0.5};
}

void offer(Context& context, const Pointer& pointer, const Selection& under) {
    Workspace& workspace = context.workspace;
    if (pointer.over) workspace.hover = under;
    if (pointer.clicked) workspace.selection = workspace.selection == under ? Selection{} : under;
}

void legend_below(Rect& rect, const Legend& legend) {
    const Rect strip = rect.cut_bottom(legend_height(legend, rect.width() - px(24)) + px(8));
    draw_legend(legend, {strip.min + ImVec2(px(12), px(4)), strip.max - ImVec2(px(12), px(4))});
}

}  // namespace gridlens::ui
