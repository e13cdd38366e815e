#pragma once

#include <filesystem>

#include "data/buffer.hpp"

namespace gridlens {

/// Whether the name ends like a picture, a .npy or a table.
[[nodiscard]] bool is_data_file(const std::filesystem::path& path);
[[nodiscard]] bool is_picture_file(const std::filesystem::path& path);

/// Reads a file into the scalar type and channels of `wanted`; the extent is the file's own.
/// Values keep their size: an 8-bit picture read as floats runs from 0 to 255.
[[nodiscard]] Buffer read_data_file(const std::filesystem::path& path, const Layout& wanted);

/// Writes .npy, .csv or .png, by the name's ending.
void write_data_file(const std::filesystem::path& path, BufferView buffer);

}  // namespace gridlens
