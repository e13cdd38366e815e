#pragma once

#include <filesystem>
#include <utility>

namespace gridlens {

/// Changes when the file is written, replaced or removed.
using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

[[nodiscard]] inline FileStamp stamp_of(const std::filesystem::path& path) {
    std::error_code absent;
    return {last_write_time(path, absent), file_size(path, absent)};
}

}  // namespace gridlens
