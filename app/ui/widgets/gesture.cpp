#include "ui/widgets/gesture.hpp"

#include <imgui_internal.h>

#include <cmath>
#include <utility>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The innermost window under the pointer that has more than it shows along the axis.
ImGuiWindow* scrolled_along(int axis) {
    ImGuiWindow* window = ImGui::GetCurrentContext()->HoveredWindow;
    while (window && (window->ScrollMax[axis] == 0 || (window->Flags & ImGuiWindowFlags_NoScrollWithMouse) != 0))
        window = (window->Flags & ImGuiWindowFlags_ChildWindow) != 0 ? window->ParentWindow : nullptr;
    return window;
}

/// A finger that sets out along a list's way scrolls it, and no longer presses what it came down on.
ImVec2 finger_scroll() {
    const ImGuiContext& imgui = *ImGui::GetCurrentContext();
    if (imgui.IO.MouseSource != ImGuiMouseSource_TouchScreen || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(8)))
        return {};
    const ImVec2 moved = ImGui::GetMouseDragDelta();
    const int axis = std::abs(moved.y) > std::abs(moved.x) ? ImGuiAxis_Y : ImGuiAxis_X;
    ImGuiWindow* const window = scrolled_along(axis);
    if (!window || imgui.ActiveId == ImGui::GetWindowScrollbarID(window, static_cast<ImGuiAxis>(axis))) return {};
    // A canvas keeps the finger.
    if (imgui.ActiveId != 0 && (imgui.ActiveIdWindow->Flags & ImGuiWindowFlags_NoScrollWithMouse) != 0) return {};
    ImGui::ClearActiveID();
    return axis == ImGuiAxis_Y ? ImVec2(0, imgui.IO.MouseDelta.y) : ImVec2(imgui.IO.MouseDelta.x, 0);
}

}  // namespace

Gesture& gesture() {
    static Gesture pending;
    return pending;
}

void scroll_by_gesture() {
    const ImVec2 pan = std::exchange(gesture(), {}).pan + finger_scroll();
    if (ImGuiWindow* window = scrolled_along(ImGuiAxis_X); window && pan.x != 0)
        ImGui::SetScrollX(window, window->Scroll.x - pan.x);
    if (ImGuiWindow* window = scrolled_along(ImGuiAxis_Y); window && pan.y != 0)
        ImGui::SetScrollY(window, window->Scroll.y - pan.y);
}

}  // namespace gridlens::ui
