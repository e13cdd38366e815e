#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/device.hpp"

namespace gridlens::emulator {

/// Where and when the model runs one block.
struct Placement {
    SmId sm;
    std::uint32_t slot = 0;  ///< Which of the SM's blocks_per_sm places it takes; its warp slots follow from that.
    std::uint64_t start_ns = 0, end_ns = 0;

    bool operator==(const Placement&) const = default;
};

/// Places blocks in order, each on the SM with most room as soon as there is any. The seed breaks ties, so that the
/// result never suggests `block % SMs`.
[[nodiscard]] std::vector<Placement> place_blocks(const Device& device, std::uint32_t blocks_per_sm,
                                                  std::span<const std::uint64_t> durations_ns, std::uint32_t seed);

}  // namespace gridlens::emulator
