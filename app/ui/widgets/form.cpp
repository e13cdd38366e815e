#include "ui/widgets/form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

float Form::row(std::string_view label) {
    const float start = ImGui::GetCursorPosX(), column = px(62);
    caption(label, theme().muted, small_font, ImGui::GetContentRegionAvail().x - column + px(4));
    explain(label);
    ImGui::SameLine(start + column);
    return ImGui::GetContentRegionAvail().x;
}

void Form::problem(std::initializer_list<std::string_view> subjects) {
    if (!problem_ || std::ranges::count(subjects, problem_->subject()) == 0) return;
    callout(problem_->what(), theme().error);
    landmark("problem beside its row");
    problem_.reset();
}

bool drag_extent(const std::string& name, Dim3& extent, float width, int axes) {
    const float gap = px(4), each = std::floor((width - (axes - 1) * gap) / axes);
    const std::array sides{&extent.x, &extent.y, &extent.z};
    bool changed = false;
    for (int axis = 0; axis < axes; ++axis) {
        if (axis > 0) ImGui::SameLine(0, gap);
        changed |= drag_number(fmt::format("{} {}", name, "xyz"[axis]), std::string_view("xyz").substr(axis, 1),
                               *sides.at(axis), each);
    }
    return changed;
}

}  // namespace gridlens::ui
