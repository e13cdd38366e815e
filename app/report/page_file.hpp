#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace gridlens {

/// The contents of each file, by its path in the page.
using PageFiles = std::map<std::string, std::string>;

/// Where a page has gridlens's data directory, and the user's own files.
inline constexpr std::string_view page_data_folder = "/share/gridlens/", page_own_folder = "/files/";

/// The page that holds the program alone. Throws an Error that says how to build it where it is missing.
[[nodiscard]] std::string read_viewer();

/// Writes the viewer with these files in it. Nothing of them is ever read as HTML.
void write_page_file(const std::filesystem::path& path, std::string_view viewer, const PageFiles& files);

}  // namespace gridlens
