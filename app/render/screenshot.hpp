#pragma once

#include "data/buffer.hpp"
#include "render/gl.hpp"

namespace gridlens::render {

/// What ImGui drew into the bound framebuffer, as RGB bytes with row 0 at the top.
[[nodiscard]] Buffer screenshot(PixelSize size);

}  // namespace gridlens::render
