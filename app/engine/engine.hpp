#pragma once

#include "core/progress.hpp"
#include "engine/job.hpp"

namespace gridlens {

/// Runs launches, one at a time, from any one thread.
class Engine {
public:
    virtual ~Engine() = default;

    [[nodiscard]] virtual const Device& device() const = 0;

    /// A faulty or endless kernel gives a capture with faults. Throws an Error, before anything runs, for a kernel
    /// that this engine cannot run, and Cancelled when asked to stop.
    [[nodiscard]] virtual Capture run(const Job& job, Progress& progress) = 0;
};

}  // namespace gridlens
