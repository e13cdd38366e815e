#pragma once

#include <span>
#include <string_view>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

/// Printed text, of which only the lines in sight cost anything.
inline void code_lines(std::span<const std::string_view> lines) {
    constexpr std::size_t longest_line = 2000;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
            text(lines[i].substr(0, longest_line), theme().text, code_font);
    }
    ImGui::PopStyleVar();
}

}  // namespace gridlens::ui
