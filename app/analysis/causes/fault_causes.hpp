#pragma once

#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

/// Gives each of the guards' findings its cause in place of the general advice, where the code or a trial on the
/// emulator shows one.
void name_causes(Capture& capture, const Job& job, Progress& progress);

}  // namespace gridlens::analysis
