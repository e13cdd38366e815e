#pragma once

#include <optional>
#include <vector>

#include "render/camera.hpp"
#include "render/shaders.hpp"

namespace gridlens::render {

/// What draws one capture.
struct Graphics {
    Shaders& shaders;
    Records& records;
};

/// The framebuffer's pixels to one of ImGui's units.
[[nodiscard]] float pixel_density();
[[nodiscard]] PixelSize pixel_size(Rect rect);

struct CellStyle {
    bool tiles = false;                     ///< Rounded cells with gaps, rather than a picture's pixels.
    float warp_lines = 0, block_lines = 0;  ///< From 0 to 1.
};

/// Draws a plane of cells in two passes. The first gives each visible cell its colour and ids or, far out, about one
/// cell for each pixel; the second draws those. So the cost follows the pixels, whatever the size of the plane.
class CellCanvas {
public:
    /// `cells` is a pass whose fragment shader ends in lattice.glsl. The picture goes into the current ImGui window.
    void draw(Graphics graphics, Pass cells, Cell plane, const Viewport& viewport, CellStyle style);

    /// The colour that a visible cell was given, so that a label can stand out from it. Only for close-ups.
    [[nodiscard]] Colour colour_of(Cell cell);

private:
    Target cells_{Texture::Format::colour, Texture::Format::ids}, pixels_;
    Pass last_cells_, last_pixels_;
    Cell first_;
    PixelSize texels_;
    std::vector<Colour> colours_;  ///< Read back on demand.
};

}  // namespace gridlens::render
