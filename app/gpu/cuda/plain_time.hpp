#pragma once

#include "gpu/probes/survey.hpp"
#include "gpu/processor.hpp"

namespace gridlens::gpu {

/// Times the job's kernel with no probes, at real addresses. The job must have run with probes and without a fault.
/// Throws Unguardable where it prints, or its data holds addresses, which only the probes translate.
[[nodiscard]] double time_plain_kernel(Processor& processor, const Job& job, const Survey& survey, Progress& progress);

}  // namespace gridlens::gpu
