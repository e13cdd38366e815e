#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/trace/trace.hpp"

// Questions put to a block's trace.
namespace gridlens::analysis {

struct WarpState {
    int line = 0;  ///< The last that it ran; 0 before its first turn.
    LaneMask existing = 0, live = 0, waiting = 0;
};

/// The warps just after a step. A barrier that the step completes still holds its warps.
[[nodiscard]] std::vector<WarpState> warps_after(const BlockTrace& trace, std::size_t step);

/// Steps from the first to the last, both included.
struct Span {
    std::size_t first = 0, last = 0;

    bool operator==(const Span&) const = default;
};

[[nodiscard]] std::size_t phase_of(const BlockTrace& trace, std::size_t step);
[[nodiscard]] Span span_of_phase(const BlockTrace& trace, std::size_t phase);
/// The steps around this one that its warp takes in a row.
[[nodiscard]] Span turn_around(const BlockTrace& trace, std::size_t step);
/// How many of the trace's accesses have been made once the step is over.
[[nodiscard]] std::uint32_t accesses_through(const BlockTrace& trace, std::size_t step);
/// For each warp, the lanes that write to memory in these steps.
[[nodiscard]] std::vector<LaneMask> writers_in(const BlockTrace& trace, Span span);

enum class Stop { line, barrier, divergence, conflict };

/// The nearest such step after or before `from`, of one warp or of any.
[[nodiscard]] std::optional<std::size_t> find_stop(const BlockTrace& trace, std::size_t from, bool forward, Stop stop,
                                                   std::optional<std::uint32_t> warp = {});

/// The step that best shows a warp's `lanes` at a line: where they conflict or part, else where they first come to it,
/// else the warp's first access.
[[nodiscard]] std::size_t step_showing(const BlockTrace& trace, std::uint32_t warp, LaneMask lanes, int line);

/// The elements of one buffer that a thread read, or those that it wrote.
struct Touched {
    std::uint32_t allocation = 0;
    bool wrote = false;
    std::vector<std::int64_t> elements;  ///< Ascending, each once.
};

/// `thread` is its linear id in the block. Reads come first, an atomic is both, and the compiler's tables are left out.
[[nodiscard]] std::vector<Touched> touched_by(const BlockTrace& trace, std::uint32_t thread);

/// The step in which one of a race's accesses reaches the spot; empty if its thread is of another block.
[[nodiscard]] std::optional<std::size_t> step_of(const BlockTrace& trace, const Finding::Access& access,
                                                 std::optional<Spot> spot);

}  // namespace gridlens::analysis
