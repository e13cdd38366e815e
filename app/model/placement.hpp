#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/device.hpp"

namespace gridlens::model {

/// Where and when the model runs one block.
struct Placement {
    SmId sm;
    std::uint32_t slot = 0;  ///< Which of the SM's blocks_per_sm places it takes; its warp slots follow from that.
    std::uint64_t start_ns = 0, end_ns = 0;

    bool operator==(const Placement&) const = default;
};

/// Places blocks in order, each on the SM with most room as soon as there is any. The seed breaks ties, so that the
/// result never suggests `block % SMs`.
class Placer {
public:
    Placer(const Device& device, std::uint32_t blocks_per_sm, std::uint32_t seed);

    /// The next block's place and start. Fewer blocks than the device holds may be without an end.
    [[nodiscard]] Placement place();
    /// Frees the block's place from its end_ns on.
    void end(const Placement& placement);

private:
    std::vector<std::vector<std::uint32_t>> free_slots_;  ///< By SM.
    std::vector<std::vector<std::uint32_t>> by_room_;     ///< The SMs that have each number of free slots.
    std::vector<std::uint32_t> positions_;                ///< Of each SM in its list there.
    std::uint32_t most_room_;
    std::vector<Placement> ending_;  ///< A heap, earliest end first.
    std::uint64_t now_ns_ = 0;
    std::uint64_t random_;

    void change_room(std::uint32_t sm, std::size_t from);
};

}  // namespace gridlens::model
