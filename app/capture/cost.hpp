#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

/// What can hold a launch back.
enum class Bound { memory, cache, shared, atomics, compute, latency, launch };
inline constexpr std::array<std::string_view, 7> bound_names{"memory",  "cache",   "shared", "atomics",
                                                             "compute", "latency", "launch"};

[[nodiscard]] constexpr std::string_view name_of(Bound bound) { return bound_names[static_cast<std::size_t>(bound)]; }

/// A source line's part in what bounds the launch.
struct CostlyLine {
    int line = 0;
    double share = 0;
    std::string header;  ///< The one that the line is in; empty for the source itself.

    bool operator==(const CostlyLine&) const = default;
};

/// The emulator's counts of a whole launch, and what the time model makes of them. Nothing here is measured.
struct Cost {
    std::uint64_t flops = 0, double_flops = 0, tensor_flops = 0;  ///< The others are among the first.
    std::uint64_t warp_instructions = 0;
    double active_lanes = 0;  ///< In the mean instruction.

    std::uint64_t asked_bytes = 0;  ///< Of global memory, by all threads.
    std::uint64_t l1_bytes = 0;     ///< The whole sectors that each warp's accesses take.
    std::uint64_t l2_bytes = 0, dram_bytes = 0;
    std::uint64_t shared_bytes = 0;  ///< Asked for.
    std::uint64_t shared_passes = 0, shared_conflicts = 0;
    std::uint64_t atomics = 0, shared_atomics = 0;  ///< The second are among the first.

    std::uint64_t modelled_ns = 0;
    std::array<double, bound_names.size()> alone_ns{};  ///< By Bound: the launch's time, were nothing else in its way.
    Bound bound = Bound::launch;
    std::vector<CostlyLine> lines;  ///< The dearest first.

    bool operator==(const Cost&) const = default;
};

}  // namespace gridlens
