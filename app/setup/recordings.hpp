#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

/// A capture made on a real GPU that comes with gridlens.
struct Recording {
    std::string name, summary;
    std::filesystem::path path;
};

/// From assets/recordings/index.txt, in its order.
[[nodiscard]] const std::vector<Recording>& recordings();
[[nodiscard]] const Recording* find_recording(std::string_view name);

}  // namespace gridlens
