#pragma once

#include <map>
#include <string>

#include "render/camera.hpp"

namespace gridlens::ui {

/// Where each named control and canvas was in the last frame, for whatever drives or points at the window.
[[nodiscard]] inline std::map<std::string, render::Rect>& landmarks() {
    static std::map<std::string, render::Rect> places;
    return places;
}

inline void landmark(std::string_view name, render::Rect rect) { landmarks()[std::string(name)] = rect; }

/// Of the last ImGui item.
inline void landmark(std::string_view name) { landmark(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}); }

}  // namespace gridlens::ui
