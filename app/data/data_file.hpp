#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "data/buffer.hpp"

namespace gridlens {

/// Those of pictures, .npy and tables, in lower case.
[[nodiscard]] std::vector<std::string> data_file_endings();
/// Whether the name ends like a picture, a .npy or a table.
[[nodiscard]] bool is_data_file(const std::filesystem::path& path);
[[nodiscard]] bool is_picture_file(const std::filesystem::path& path);

/// Whether it is a .npy of floats, which read_data_file rounds for an integer buffer.
[[nodiscard]] bool holds_reals(const std::filesystem::path& path);

/// Reads a file into the scalar type and channels of `wanted`; the extent is the file's own.
/// Values keep their size: an 8-bit picture read as floats runs from 0 to 255.
[[nodiscard]] Buffer read_data_file(const std::filesystem::path& path, const Layout& wanted);

/// Writes .npy, .csv or .png, by the name's ending.
void write_data_file(const std::filesystem::path& path, BufferView buffer);

}  // namespace gridlens
