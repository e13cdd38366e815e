#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "emulator/observer.hpp"
#include "engine/job.hpp"
#include "model/access_cost.hpp"

namespace gridlens::analysis {

/// A buffer or a shared array that the block can reach.
struct TracedArray {
    std::string name;
    bool shared = false;
    std::uint32_t allocation = 0;      ///< Of a buffer.
    std::uint32_t offset = 0;          ///< Of a shared array, in the block's shared memory.
    Layout layout;                     ///< A shared array's has one dimension.
    std::vector<std::uint32_t> shape;  ///< A shared array's, as declared.
    bool used = false;                 ///< The block reads or writes it.
};

/// One number in memory: the scalar at `index` of an array, counting channels.
struct Spot {
    std::uint32_t array = 0, index = 0;

    auto operator<=>(const Spot&) const = default;
};

/// The reads that a value was computed from: 0 for none, one lane's read, or an entry of BlockTrace::blends.
using Sources = std::uint32_t;
inline constexpr Sources read_bit = 1U << 31;
[[nodiscard]] constexpr Sources read_by(std::uint32_t access, std::uint32_t lane) {
    return read_bit | access << 5 | lane;
}

struct Blend {
    Sources first = 0, second = 0;  ///< Both are older.
};

/// One thread's write to one spot.
struct Change {
    Spot spot;
    std::uint32_t access = 0, thread = 0;  ///< The thread is its linear id in the block.
    Sources sources = 0;
    std::uint64_t bits = 0;  ///< What the spot then holds.
};

struct FirstRead {
    Spot spot;
    std::uint32_t access = 0;
};

/// A local of one warp, after some of its lanes have given it a value or left its scope.
struct Assignment {
    std::uint32_t step = 0;
    LaneMask assigned = 0, set = 0;
    std::uint32_t values = 0;   ///< Where those of all 32 lanes start in BlockTrace::values.
    std::uint32_t sources = 0;  ///< Likewise in BlockTrace::assigned_sources, for the lanes assigned.
};

struct TracedLocal {
    std::string name;
    Scalar scalar = Scalar::i32;
    bool is_pointer = false;
    std::vector<std::vector<Assignment>> by_warp;
};

/// From one block-wide barrier to the next.
struct Phase {
    std::uint32_t last_step = 0;
    int line = 0;  ///< Of the barrier that ends it; 0 for the last.
};

/// One instruction of one warp that reached memory.
struct TracedAccess {
    Fault::Access kind = Fault::Access::load;
    ptx::Space space = ptx::Space::global;
    std::uint32_t allocation = 0, size = 0;
    std::uint32_t step = 0;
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
    std::vector<TracedArray> arrays;  ///< One for each of the job's allocations, then the shared ones.
    std::vector<Phase> phases;        ///< Empty only where there is no step.
    std::vector<TracedStep> steps;
    std::vector<TracedAccess> accesses;
    std::vector<std::byte> values;
    std::vector<Change> changes;
    std::vector<std::uint32_t> changes_by_spot;  ///< Indices of those, by spot and then by time.
    std::vector<FirstRead> first_reads;          ///< Of each spot of a buffer.
    std::vector<Blend> blends{1};
    std::vector<TracedLocal> locals;
    std::vector<Sources> assigned_sources = std::vector<Sources>(warp_size);  ///< It begins with a row of none.
    bool complete = false;  ///< False where the block ran past the time limit, or its trace past the memory allowed.

    [[nodiscard]] std::span<const TracedAccess> accesses_of(const TracedStep& step) const {
        return std::span(accesses).subspan(step.first_access, step.accesses);
    }
    /// The first spot of a lane's access; empty in a gap between shared arrays, and in the compiler's own tables.
    [[nodiscard]] std::optional<Spot> spot_of(const TracedAccess& access, std::uint32_t lane) const;
    /// Calls `visit` with each spot of a lane's access.
    template <typename Visit>
    void for_each_spot(const TracedAccess& access, std::uint32_t lane, const Visit& visit) const {
        const std::optional<Spot> first = spot_of(access, lane);
        if (!first) return;
        const Layout& layout = arrays[first->array].layout;
        const std::uint64_t end =
            std::min<std::uint64_t>(first->index + ceil_div(access.size, size_of(layout.scalar)), layout.scalars());
        for (Spot spot = *first; spot.index < end; ++spot.index) visit(spot);
    }
    /// What a lane loaded or stored, or the operand of its atomic.
    [[nodiscard]] std::span<const std::byte> value(const TracedAccess& access, std::uint32_t lane) const {
        return std::span(values).subspan(access.values + std::size_t{lane} * access.size, access.size);
    }
};

struct TraceOptions {
    std::uint32_t seed = 0;
    std::size_t most_bytes = 96 << 20;  ///< Of all that is kept; the block is stopped there.
};

/// Runs one block alone, on the memory as it was before the launch. Throws as Engine::run does.
[[nodiscard]] BlockTrace trace_block(std::shared_ptr<const Job> job, const Device& device, BlockNumber block,
                                     const TraceOptions& options, Progress& progress);

}  // namespace gridlens::analysis
