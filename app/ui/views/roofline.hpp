#pragma once

#include "query/speed.hpp"
#include "render/camera.hpp"

namespace gridlens::ui {

/// The device's peaks on logarithmic axes, with a ring for the launch's modelled time and a disc for a measured one.
void draw_roofline(render::Rect rect, const Cost& cost, const Device& device, std::optional<std::uint64_t> plain_ns);

}  // namespace gridlens::ui
