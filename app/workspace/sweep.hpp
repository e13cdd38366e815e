#pragma once

#include <optional>
#include <vector>

#include "workspace/runner.hpp"

namespace gridlens {

/// One block shape, really run.
struct SweepPoint {
    Dim3 block;
    double idle = 0;                 ///< The share of the threads that did nothing.
    double occupancy = 0;            ///< The share of an SM's warp slots that its blocks can fill.
    std::optional<double> plain_ns;  ///< The time without probes; only from a GPU.
    bool faulty = false;             ///< The guards found a fault with this shape.
};

/// The usual block shapes of a rank, with a few awkward ones, by rising size.
[[nodiscard]] std::vector<Dim3> sweep_shapes(int rank);

/// Runs the set-up with another block. Empty where the device cannot launch that.
[[nodiscard]] std::optional<SweepPoint> sweep_point(Runner& runner, Setup setup, Dim3 block, Progress& progress);

/// Whether a sweep of one set-up holds for the other.
[[nodiscard]] bool same_but_for_block(Setup first, const Setup& second);

/// The share of an SM's warp slots that are filled.
[[nodiscard]] double occupied_share(const Device& device, const Occupancy& occupancy, std::uint32_t threads_per_block);

/// What an SM runs out of: "Warp slots".
[[nodiscard]] std::string_view resource_name(Limiter limiter);

}  // namespace gridlens
