#pragma once

#include <imgui.h>

namespace gridlens::ui {

/// What fingers on a trackpad or a screen have done since the last frame. The platform adds to it, and the canvas under
/// the pointer takes it.
struct Gesture {
    ImVec2 pan;  ///< How far the contents should move.
    float zoom = 1;
};

[[nodiscard]] Gesture& gesture();

/// Call at the end of a frame. Scrolls the list under the pointer by the pan that no canvas took, or by one finger.
void scroll_by_gesture();

}  // namespace gridlens::ui
