#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "setup/setup.hpp"

namespace gridlens {

/// A file in kernels/. Its `//!` lines give the fields; docs/examples.md describes them.
struct Example {
    std::string name;  ///< The file's stem.
    std::string title, summary, group;
    std::string mended;  ///< For an example with a bug to find, the name of its twin without it.
    /// The ladder that it is a rung of, and on the first rung the data with which the rungs' speeds differ.
    std::string ladder;
    std::map<std::string, Value> ladder_arguments;
    int order = 0;
    std::filesystem::path path;
    std::string text;
    std::optional<Dim3> size;  ///< Of its data, where no argument gives one.
    Setup defaults;
};

/// In teaching order.
[[nodiscard]] const std::vector<Example>& examples();
[[nodiscard]] const Example* find_example(std::string_view name);

/// The examples that do one job, from the slowest to the fastest; none for a name that no ladder has.
[[nodiscard]] std::vector<const Example*> rungs_of(std::string_view ladder);
[[nodiscard]] std::vector<std::string> ladders();

/// With its example's kernel, grid, block and shown buffer, where it names none of its own.
[[nodiscard]] Setup with_defaults(Setup setup);

}  // namespace gridlens
