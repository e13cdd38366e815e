#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/places.hpp"
#include "analysis/trace.hpp"

// Questions put to a block's trace.
namespace gridlens::analysis {

struct WarpState {
    int line = 0;  ///< The last that it ran; 0 before its first turn.
    LaneMask existing = 0, live = 0, waiting = 0;
};

/// A block just after one of its steps. A barrier that the step completes still holds its warps.
struct BlockState {
    std::vector<WarpState> warps;
    std::vector<std::byte> shared;
    std::vector<bool> written;  ///< For each byte of `shared`.
};

[[nodiscard]] BlockState state_after(const BlockTrace& trace, std::size_t step);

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

/// The scalar type of what lies at an offset of shared memory; empty where the source does not say.
[[nodiscard]] std::optional<Scalar> shared_scalar(const BlockTrace& trace, const SharedTypes& types,
                                                  std::uint32_t offset);

}  // namespace gridlens::analysis
