#pragma once

#include <map>
#include <vector>

#include "model/listing.hpp"

namespace gridlens::model {

/// Instructions that a warp issues all of, once it has begun. A short `if` is part of the stretch around it, since the
/// assembler predicates it; a stretch with nothing but `flops` then stands for the lanes that take it.
struct Stretch {
    struct Line {
        Pipes pipes;
        double cycles = 0;
    };

    Pipes pipes;
    std::uint32_t cycles = 0;                                     ///< For a warp alone, where every load hits L1.
    std::uint32_t flops = 0, double_flops = 0, tensor_flops = 0;  ///< For each lane.
    /// So many runs of an unrolled loop have their loads in flight together: 1, 2 or 4.
    std::uint32_t runs_together = 1;
    std::map<int, Line> lines;
};

/// A function as the time model sees it. Both are by position in Function::body.
struct FunctionPlan {
    std::map<std::uint32_t, Stretch> stretches;
    /// The same for the lanes that pass an instruction's own guard.
    std::map<std::uint32_t, Stretch> guarded;
    std::map<std::uint32_t, AccessPlan> accesses;
};

/// `registers` are the kernel's; they limit the loads in flight.
[[nodiscard]] FunctionPlan plan_function(const ptx::Function& function, std::uint32_t registers);

}  // namespace gridlens::model
