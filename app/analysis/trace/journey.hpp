#pragma once

#include "analysis/trace/values.hpp"

namespace gridlens::analysis {

/// One lane's read, as the index of its access.
struct Read {
    std::uint32_t access = 0, lane = 0;
};

/// No more than `most` of them.
[[nodiscard]] std::vector<Read> reads_in(const BlockTrace& trace, Sources sources, std::size_t most = SIZE_MAX);

/// Where the value in a spot came from, and what becomes of it until it is overwritten.
struct Journey {
    const Change* change = nullptr;      ///< That put it there; null for a buffer's own, and in unset shared memory.
    std::vector<Spot> from, to;          ///< It was computed from these, and those are computed from it.
    std::vector<Spot> origins, ends;     ///< The same for elements of buffers that lie beyond shared memory.
    std::vector<LaneMask> readers;       ///< By warp.
    std::vector<std::string> variables;  ///< That take it in.

    [[nodiscard]] std::uint32_t reader_count() const;
};

/// For the value after the first `accesses` of the trace.
[[nodiscard]] Journey journey_of(const BlockTrace& trace, Spot spot, std::uint32_t accesses);

}  // namespace gridlens::analysis
