#pragma once

#include <imgui.h>

#include <span>
#include <string_view>

#include "render/camera.hpp"
#include "render/gl.hpp"
#include "render/gui.hpp"

namespace gridlens::render {

/// Which point of a text is put at the position given: 0 to 1 across and down.
inline constexpr ImVec2 top_left{0, 0}, left_middle{0, 0.5F}, centred{0.5F, 0.5F}, right_middle{1, 0.5F};

[[nodiscard]] ImVec2 text_size(std::string_view text, Font font);
[[nodiscard]] ImVec2 paragraph_size(std::string_view text, Font font, float width);
/// For text that ImGui has drawn itself: a figure's SVG gets it too.
void note_paragraph(ImVec2 at, std::string_view text, Colour colour, Font font, float width);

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
    /// Through points that need not lie on pixels.
    void path(std::span<const ImVec2> points, Colour colour, float width = 1) const;
    void triangle(ImVec2 a, ImVec2 b, ImVec2 c, Colour colour) const;
    /// Filled, or with a width outlined.
    void circle(ImVec2 centre, float radius, Colour colour, float width = 0) const;
    void image(Rect rect, const Texture& texture) const;
    /// Text that wraps at `width`.
    void paragraph(ImVec2 at, std::string_view text, Colour colour, Font font, float width) const;

    /// Each returns the area that it took.
    Rect text(ImVec2 at, std::string_view text, Colour colour, Font font = small_font, ImVec2 anchor = top_left) const;
    /// Text on a dark plate, to be read over a picture.
    Rect tag(ImVec2 at, std::string_view text, ImVec2 anchor = top_left,
             Colour plate = with_alpha(near_black, 0.72F)) const;

private:
    [[nodiscard]] Rect clip() const { return {list_->GetClipRectMin(), list_->GetClipRectMax()}; }
    void note_rect(Rect rect, Colour colour, float stroke, float radius) const;

    ImDrawList* list_;
};

}  // namespace gridlens::render
