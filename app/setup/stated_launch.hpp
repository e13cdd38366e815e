#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "setup/formula.hpp"
#include "setup/setup.hpp"

// The lines such as `//! block: 16,16` by which a solution to an exercise chooses its launch.
namespace gridlens {

struct StatedLine {
    std::string value;
    int number = 0;
};

/// By key: block, grid, per-thread, shared or kernel. Other `//!` lines are the author's own comments.
using StatedLaunch = std::map<std::string, StatedLine>;

/// These two throw an Error whose subject is the key, and which begins with `name` and the line.
[[nodiscard]] StatedLaunch stated_launch(std::string_view source, std::string_view name);
/// Formulas know the values, and those after the block's also block.x, block.y and block.z.
void apply_stated(const StatedLaunch& stated, FormulaValues values, std::string_view name, Setup& setup);

/// The source with that line changed or added, or for an empty value removed.
[[nodiscard]] std::string with_stated(std::string_view source, std::string_view key, std::string_view value);

/// `16,16`, `16x16` or formulas, bare or as in `dim3(16, 16)`.
[[nodiscard]] Dim3 evaluate_extent(std::string_view text, const FormulaValues& values);

}  // namespace gridlens
