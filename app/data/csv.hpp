#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "data/npy.hpp"

namespace gridlens {

/// The table of numbers in CSV as spreadsheets and scripts save it; docs/data.md lists the forms.
/// Throws an Error, "NAME:LINE: …", for a cell that `scalar` cannot hold or that could be read in two ways.
[[nodiscard]] Tensor parse_csv(std::string_view text, Scalar scalar, const std::string& name);

/// A line for each row, with an element's channels side by side; a 1D buffer is one column.
void write_csv(const std::filesystem::path& path, BufferView buffer);

}  // namespace gridlens
