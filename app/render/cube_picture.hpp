#pragma once

#include "render/cell_canvas.hpp"
#include "render/cube_map.hpp"
#include "render/legend.hpp"

namespace gridlens::render {

/// Draws instanced cubes and their axes into the current ImGui window.
class CubeCanvas {
public:
    /// CubeSubject::one_block shows the highlighted block, or else the first.
    void draw(Graphics graphics, const Scene& scene, const CubeMap& map);

private:
    Target target_{Texture::Format::colour, Texture::Format::depth};
    Pass last_;
};

[[nodiscard]] Legend cube_legend(const Scene& scene, const CubeMap& map);

}  // namespace gridlens::render
