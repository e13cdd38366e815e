#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/timing.hpp"

namespace gridlens::model {

/// Where and when the model runs one block.
struct Placement {
    SmId sm;
    std::uint32_t slot = 0;  ///< Which of the SM's blocks_per_sm places it takes; its warp slots follow from that.
    std::uint64_t start_ns = 0;

    bool operator==(const Placement&) const = default;
};

/// Places blocks in order, each on the SM with most room as soon as there is any. The seed breaks ties, so that the
/// result never suggests `block % SMs`. The blocks on an SM share it, and slow each other as far as they queue.
///
/// The blocks of a cluster start together, in the group of SMs that has most room, and on different SMs where they can.
///
/// Blocks that are placed before any has ended start at 0, and their time includes the launch's own.
class Placer {
public:
    using OnEnd = std::function<void(BlockNumber block, std::uint64_t end_ns)>;

    Placer(const Device& device, std::uint32_t blocks_per_sm, std::uint32_t seed, OnEnd on_end = {},
           std::uint32_t blocks_per_cluster = 1);

    /// The next block's place and start. Fewer blocks than the device holds may be without a demand.
    [[nodiscard]] Placement place();
    /// Lets a placed block work.
    void run(BlockNumber block, const Placement& placement, const Demand& demand);
    /// Runs on until every block has ended.
    void finish();

private:
    struct Resident {
        BlockNumber block;
        std::uint32_t slot, groups;
        double waiting_ns, busy_ns;       ///< Of each group.
        double eagerness;                 ///< The share of its time that it would be busy if alone, times its groups.
        double left_ns = 0, pace_ns = 0;  ///< Until its end, and from its start to its end, as the SM is now.
    };
    struct Sm {
        std::vector<Resident> residents;
        std::vector<std::uint32_t> free_slots;
        std::uint32_t position = 0;  ///< In its list of by_room_.
        double as_of_ns = 0;
    };
    struct NextEnd {
        double ns;
        std::uint32_t sm;
    };

    [[nodiscard]] std::uint32_t choose_sm();
    void choose_for_cluster();
    void change_room(std::uint32_t sm, std::size_t from);
    void end_earliest();
    /// Brings an SM's blocks up to now, and finds their pace with those that are there now.
    void share_out(std::uint32_t sm, double now_ns);

    double launch_ns_, block_start_ns_;
    OnEnd on_end_;
    std::vector<Sm> sms_;
    std::vector<std::vector<std::uint32_t>> by_room_;  ///< The SMs that have each number of free slots.
    std::uint32_t most_room_;
    std::vector<NextEnd> ends_;  ///< A tournament: each node has the earlier of its two, and the SMs are the leaves.
    double now_ns_ = 0;
    bool any_placed_ = false, any_ended_ = false;
    std::uint64_t random_;
    std::uint32_t blocks_per_cluster_;
    std::vector<std::uint32_t> promised_;  ///< The SMs of a cluster's other blocks, the last first.
};

}  // namespace gridlens::model
