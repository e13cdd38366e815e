#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/setup.hpp"

namespace gridlens {

/// A file in kernels/. Its opening `//!` lines give the fields; docs/examples.md describes them.
struct Example {
    std::string name;  ///< The file's stem.
    std::string title, summary, group;
    int order = 0;
    std::filesystem::path path;
    Setup defaults;
};

/// In teaching order.
[[nodiscard]] const std::vector<Example>& examples();
[[nodiscard]] const Example* find_example(std::string_view name);

}  // namespace gridlens
