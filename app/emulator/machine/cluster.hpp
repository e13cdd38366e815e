#pragma once

#include <memory>
#include <span>
#include <vector>

#include "emulator/machine/block.hpp"

namespace gridlens::emulator {

/// Blocks that run together, with a barrier of their own. In a launch without clusters, each block is one.
class Cluster {
public:
    /// An address in another block's shared memory has that block's rank, plus 1, in the top byte of its low word.
    static constexpr u32 rank_shift = 24;

    Cluster(Machine& machine, Log& log, Meter* meter);
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    /// By rank.
    [[nodiscard]] std::span<const std::unique_ptr<Block>> blocks() const { return blocks_; }

    /// Gives each block that has not ended a turn.
    Block::State advance();

    bool is_waited_at = false;  ///< Some lane has arrived at its barrier.

private:
    /// False unless all that are live have arrived.
    bool release();

    std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace gridlens::emulator
