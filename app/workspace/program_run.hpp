#pragma once

#include "workspace/workspace.hpp"

namespace gridlens {

[[nodiscard]] bool can_run_program(const Workspace& workspace);

/// Runs the open file as a whole program, then opens its first launch. Any other launch stops it.
void run_program(Workspace& workspace);

}  // namespace gridlens
