#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "analysis/access_cost.hpp"
#include "engine/job.hpp"

namespace gridlens::analysis {

using emulator::LaneMask;

/// One instruction of one warp that reached memory.
struct TracedAccess {
    Fault::Access kind = Fault::Access::load;
    ptx::Space space = ptx::Space::global;
    std::uint32_t allocation = 0, size = 0;
    LaneMask active = 0;
    AccessCost cost;         ///< Sectors, or passes over the banks.
    std::size_t values = 0;  ///< Where its 32 values start in BlockTrace::values.
    std::array<std::uint32_t, warp_size> offsets{};

    [[nodiscard]] bool shared() const { return space == ptx::Space::shared; }
    /// A bank conflict, or sectors wasted by a stride rather than by a row that starts inside one.
    [[nodiscard]] bool conflicts() const;
};

/// One warp's pass over one line. Each round of a loop is a step, even where the loop is all on that line.
struct TracedStep {
    std::uint32_t warp = 0;
    int line = 0;
    LaneMask active = 0;
    LaneMask parted = 0;  ///< At the line's last divergent branch, the lanes that left the lowest one.
    LaneMask arrived = 0, exited = 0;
    std::uint32_t released = 0;  ///< A bit for each warp that passes a barrier once this step is over.
    std::uint32_t first_access = 0, accesses = 0;
};

/// What one block did, in the order in which the emulator gave its warps their turns.
struct BlockTrace {
    std::shared_ptr<const Job> job;
    BlockNumber block;
    emulator::SharedLayout shared;
    std::vector<TracedStep> steps;
    std::vector<TracedAccess> accesses;
    std::vector<std::byte> values;
    bool complete = false;  ///< False where the block ran past the time limit, or its trace past the memory allowed.

    [[nodiscard]] std::span<const TracedAccess> accesses_of(const TracedStep& step) const {
        return std::span(accesses).subspan(step.first_access, step.accesses);
    }
    /// What a lane loaded or stored. For an atomic, the result in shared memory and the operand in global memory.
    [[nodiscard]] std::span<const std::byte> value(const TracedAccess& access, std::uint32_t lane) const {
        return std::span(values).subspan(access.values + std::size_t{lane} * access.size, access.size);
    }
};

struct TraceOptions {
    std::uint32_t seed = 0;
    std::size_t most_bytes = 48 << 20;  ///< Of steps, accesses and values; the block is stopped there.
};

/// Runs one block alone, on the memory as it was before the launch. Throws as Engine::run does.
[[nodiscard]] BlockTrace trace_block(std::shared_ptr<const Job> job, const Device& device, BlockNumber block,
                                     const TraceOptions& options, Progress& progress);

}  // namespace gridlens::analysis
