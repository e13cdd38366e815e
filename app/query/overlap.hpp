#pragma once

#include <cstdint>

#include "engine/program_record.hpp"

namespace gridlens {

/// How the work on a program's timeline lies together. All of it is modelled.
struct Overlap {
    std::uint64_t end_ns = 0;
    std::uint64_t work_ns = 0;  ///< The sum of all its copies and kernels.
    std::uint32_t most_at_once = 0, most_kernels_at_once = 0;
};

[[nodiscard]] Overlap overlap_of(const ProgramRecord& record);

}  // namespace gridlens
