#pragma once

#include <filesystem>

#include "data/buffer.hpp"

namespace gridlens {

/// A PNG, JPEG, BMP, PGM or PPM, upright, as u8 or u16 with 1, 3 or 4 interleaved channels.
[[nodiscard]] Buffer read_image(const std::filesystem::path& path);

/// Writes u8 and u16 as they are, and other types too if their values lie from 0 to 255. Those from 0 to 1 are
/// stretched to 255, and any others scaled to their range. Row 0 is the top; a volume's slices are stacked.
void write_png(const std::filesystem::path& path, BufferView image);

}  // namespace gridlens
