#pragma once

#include "run/run.hpp"

namespace gridlens {

/// Whether `with_speed` could add anything to the run's analysis.
[[nodiscard]] bool lacks_speed(const Run& run);

/// The run's analysis, with the time of the plain kernel if it ran on this machine's GPU, and with its cost from the
/// emulator if `model` and it has none. A remark says why where either cannot be had.
[[nodiscard]] std::shared_ptr<const Analysis> with_speed(const Run& run, bool model, Runner& runner,
                                                         Progress& progress);

}  // namespace gridlens
