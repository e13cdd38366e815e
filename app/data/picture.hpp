#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "data/buffer.hpp"

namespace gridlens {

using Rgba = std::array<float, 4>;

/// Stores a run of pixels from element `first` on, as whole numbers. Fewer than three channels get the luma.
void store_pixels(Buffer& buffer, std::uint64_t first, std::span<const Rgba> pixels);

/// Paints the sample scene at the buffer's own size, with values from 0 to 255: hills by a lake at sunset, for a
/// volume a ball in a ring, and for a 1D buffer the line of the hills.
void paint_sample(Buffer& buffer);

}  // namespace gridlens
