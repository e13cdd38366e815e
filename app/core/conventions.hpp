#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

// Where Windows has other customs than Linux, whose customs a browser's build shares. posix/ and windows/ define it.
namespace gridlens::platform {

/// The variables that choose the three folders below, for messages.
extern const std::string_view cache_variable, config_variable, temporary_variable;

[[nodiscard]] std::filesystem::path cache_root();
[[nodiscard]] std::filesystem::path config_root();
/// Its name means nothing to a shell: nvcc passes the names of temporary files through one.
[[nodiscard]] std::filesystem::path temporary_root();

/// The size of `long` in a kernel, which follows nvcc's host compiler.
extern const std::size_t long_bytes;
/// The errno of a full quota.
extern const int over_quota;
/// Whether nvcc is all that a whole program needs.
extern const bool has_whole_programs;
/// What to do where there is no OpenGL 3.3.
extern const std::string_view opengl_advice;

/// In place of std::filesystem's absolute and canonical, which take \\server\share for a folder of the current drive.
/// A relative path starts at `folder`, or without one at the current folder.
[[nodiscard]] std::filesystem::path absolute(const std::filesystem::path& path,
                                             const std::filesystem::path& folder = {});
[[nodiscard]] std::filesystem::path canonical(const std::filesystem::path& path, std::error_code& error);

/// Roots such as "D:/". Empty where all files are in one tree.
[[nodiscard]] std::vector<std::string> drives();

/// As one word of a command that the user pastes into a shell.
[[nodiscard]] std::string quoted_for_shell(const std::string& word);

}  // namespace gridlens::platform
