#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gridlens {

struct Definition {
    std::string name, meaning;
};

/// The "name: meaning" lines of a file, in order. Those that begin with # are passed over.
[[nodiscard]] std::vector<Definition> read_definitions(const std::filesystem::path& file);

}  // namespace gridlens
