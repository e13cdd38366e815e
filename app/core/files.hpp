#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

/// A whole file. Throws an Error that names it if it cannot be read or is longer than `limit` bytes.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::uint64_t limit = UINT64_MAX);

/// Writes a file atomically: on any failure it throws an Error, and what was at `path` stays.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::filesystem::path& path, std::string_view contents);

/// With those above it. Throws an Error if it cannot.
void make_folder(const std::filesystem::path& path);

/// Those that are wanted and not hidden, in order of their names. A folder that is not there has none.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                                          bool (*wanted)(const std::filesystem::path&));

/// Holds assets/, fonts/, kernels/, ptx/ and shaders/. GRIDLENS_DATA overrides where it is sought.
[[nodiscard]] std::filesystem::path data_directory();

/// The user's own folders, where the system keeps such. They may not exist yet.
[[nodiscard]] std::filesystem::path cache_directory();
[[nodiscard]] std::filesystem::path config_directory();

/// A new, empty folder that is removed with its contents.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    ~TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace gridlens
