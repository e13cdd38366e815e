#include "emulator/machine/cluster.hpp"

namespace gridlens::emulator {

Cluster::Cluster(Machine& machine, Log& log, Meter* meter) : blocks_(machine.job.launch.blocks_per_cluster()) {
    for (std::unique_ptr<Block>& block : blocks_) block = std::make_unique<Block>(machine, *this, log, meter);
}

Block::State Cluster::advance() {
    using State = Block::State;
    bool runs = false, spins = false, waits = false;
    for (const std::unique_ptr<Block>& block : blocks_) {
        const State state = block->is_over() ? State::finished : block->advance();
        runs |= state == State::running;
        spins |= state == State::spinning;
        waits |= state == State::deadlocked;
    }
    if (is_waited_at && release()) runs = true;
    return runs ? State::running : spins ? State::spinning : waits ? State::deadlocked : State::finished;
}

bool Cluster::release() {
    model::Chain latest;
    u32 all_arrived = 0;
    for (const std::unique_ptr<Block>& block : blocks_) {
        const auto [arrived, missing] = block->cluster_arrivals();
        if (missing > 0) return false;
        all_arrived += arrived;
        for (const Warp& warp : block->warps()) latest.include(warp.chain);
    }
    is_waited_at = false;
    for (const std::unique_ptr<Block>& block : blocks_) {
        if (!block->is_over()) block->pass_cluster_barrier(latest);
    }
    return all_arrived > 0;
}

}  // namespace gridlens::emulator
