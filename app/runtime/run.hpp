#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "runtime/executable.hpp"

namespace gridlens::runtime {

struct Plan {
    std::vector<std::shared_ptr<const CompiledSource>> sources;  ///< One for each file of the executable, in order.
    std::vector<std::string> arguments;
    EngineKind engine = EngineKind::emulator;
    Device device;
    std::function<Capture(const Job&)> launch;
    double time_limit_s = 10;  ///< For each launch.
    std::uint32_t keep = 3;    ///< Launches of each kernel.
    bool collect_output = false;
};

/// Runs the program and carries out its CUDA calls. If it crashes or is stopped, the record has what it did till then.
[[nodiscard]] ProgramRecord run(Executable& executable, const Plan& plan, Progress& progress);

}  // namespace gridlens::runtime
