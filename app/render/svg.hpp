#pragma once

#include <string>
#include <string_view>

#include "render/camera.hpp"
#include "render/gl.hpp"
#include "render/gui.hpp"

namespace gridlens::render {

/// Any bytes as text of XML or HTML, on one line; it may stand in an attribute.
[[nodiscard]] std::string xml_text(std::string_view text);

/// What the pens draw in one frame, written down as SVG. Shapes and text stay such; what OpenGL drew becomes a PNG.
class Svg {
public:
    /// `shape` is an element's name and geometry. It is filled, or with a `stroke` above 0 outlined.
    void add_shape(Rect clip, std::string_view shape, Colour colour, float stroke = 0);
    /// One line.
    void add_text(Rect clip, Rect place, std::string_view text, Colour colour, Font font);
    void add_image(Rect clip, Rect place, const Texture& texture);

    [[nodiscard]] std::string document(ImVec2 size, Colour ground, std::string_view title) const;

private:
    /// False where nothing would show.
    bool enter(Rect clip);

    std::string body_;
    Rect clip_;
    int clips_ = 0;
};

}  // namespace gridlens::render
