#pragma once

#include <string>
#include <vector>

#include "gpu/probes/plan.hpp"

namespace gridlens::gpu {

struct ProbedCode {
    std::string ptx;
    /// What each FaultRecord means: a Fault but for its count, its thread and its address. A shared variable whose
    /// size is 0 here is the dynamic one.
    std::vector<Fault> sites;
};

/// The kernel with its records, guards and deadline. It takes the same parameters, and reads the rest from a Control.
[[nodiscard]] ProbedCode insert_probes(const Survey& survey, const Variant& variant);

}  // namespace gridlens::gpu
