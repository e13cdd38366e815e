#pragma once

#include <imgui.h>

#include <string_view>

#include "render/camera.hpp"
#include "render/theme.hpp"

namespace gridlens::render {

/// Which point of a text is put at the position given: 0 to 1 across and down.
inline constexpr ImVec2 top_left{0, 0}, left_middle{0, 0.5F}, centred{0.5F, 0.5F}, right_middle{1, 0.5F};

[[nodiscard]] ImVec2 text_size(std::string_view text, Font font);

/// Draws into the current ImGui window, clipped to a rectangle for as long as it lives. Widths and radii are in points.
class Pen {
public:
    explicit Pen(Rect clip, ImDrawList* list = ImGui::GetWindowDrawList());
    ~Pen() { list_->PopClipRect(); }
    Pen(const Pen&) = delete;
    Pen& operator=(const Pen&) = delete;

    [[nodiscard]] ImDrawList& list() const { return *list_; }

    void fill(Rect rect, Colour colour, float radius = 0) const;
    void outline(Rect rect, Colour colour, float width = 1, float radius = 0) const;
    /// Light on dark, to show on any ground, and never too small to see.
    void ring(Rect rect, Colour colour) const;
    void line(ImVec2 from, ImVec2 to, Colour colour, float width = 1) const;
    void hatch(Rect rect, Colour colour, bool rising) const;
    void image(Rect rect, unsigned texture) const;

    /// Each returns the area that it took.
    Rect text(ImVec2 at, std::string_view text, Colour colour, Font font = small_font, ImVec2 anchor = top_left) const;
    /// Text on a dark plate, to be read over a picture.
    Rect tag(ImVec2 at, std::string_view text, ImVec2 anchor = top_left,
             Colour plate = with_alpha(rgb(0x10141a), 0.72F)) const;

private:
    ImDrawList* list_;
};

}  // namespace gridlens::render
