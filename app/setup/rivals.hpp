#pragma once

#include <string_view>
#include <vector>

#include "setup/setup.hpp"

// Set-ups for kernels that are to be compared. They share their data and their device; each has its own launch.
namespace gridlens {

/// `shared` for each kernel that the word names: SOURCE[:KERNEL][@[GRID/]BLOCK], or a ladder for all its rungs.
/// A ladder brings its data, unless `shared` has arguments.
[[nodiscard]] std::vector<Setup> rivals_named(std::string_view word, const Setup& shared);

/// `own` on the other's data and device.
[[nodiscard]] Setup with_data_of(Setup own, const Setup& other);

/// All that tells what runs, but for the data and the device.
[[nodiscard]] bool is_same_launch(const Setup& a, const Setup& b);

}  // namespace gridlens
