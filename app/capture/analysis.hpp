#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "capture/array.hpp"
#include "capture/cost.hpp"
#include "capture/finding.hpp"
#include "capture/records.hpp"

namespace gridlens {

/// Warp-level accesses to one state space in one direction.
struct AccessCounts {
    std::uint64_t accesses = 0;
    std::uint64_t cost = 0;    ///< Sectors of global memory, or passes over shared memory's banks.
    std::uint64_t fewest = 0;  ///< The least that the same bytes could have cost.

    bool operator==(const AccessCounts&) const = default;
    [[nodiscard]] std::uint64_t excess() const { return cost - fewest; }
};

struct MemoryCounts {
    AccessCounts global_loads, global_stores, shared_loads, shared_stores;

    bool operator==(const MemoryCounts&) const = default;
};

struct LineCounts {
    std::uint64_t warp_steps = 0;    ///< Instructions of this line that a warp executed, as written.
    std::uint64_t active_lanes = 0;  ///< Summed over those.
    MemoryCounts memory;             ///< Of the optimised code.
    std::string header;              ///< The one that the line is in; empty for the source itself.

    bool operator==(const LineCounts&) const = default;
};

/// A buffer held against its right contents.
struct Comparison {
    std::string reference;  ///< The file's name, or "the reference".
    std::uint64_t differing = 0;
    Array<std::uint8_t> differs;  ///< 1 for each element that differs.
    Array<std::byte> expected;    ///< In the layout of the buffer. It is not saved.
};

/// What is learnt about a capture after the picture is showing.
struct Analysis {
    std::vector<Finding> findings;                  ///< Besides the capture's own faults.
    std::map<std::string, Comparison> comparisons;  ///< By buffer.

    // The rest comes from the emulator's deeper pass, and is empty without it.
    std::optional<MemoryCounts> memory;
    std::optional<std::uint64_t> blocks_checked;  ///< Set only where the pass left blocks out.
    std::map<int, LineCounts> lines;
    std::map<std::string, Array<std::uint32_t>> reads;  ///< By buffer: how often each element was read.
    std::vector<std::string> remarks;                   ///< Such as why the pass could not run.

    // For a launch on a GPU, or one saved with no cost of its own.
    std::optional<Cost> cost;               ///< Of the same launch on the emulator.
    std::optional<std::uint64_t> plain_ns;  ///< Measured without probes, with cold caches.
};

}  // namespace gridlens
