#pragma once

#include <vector>

#include "emulator/machine/global_memory.hpp"
#include "emulator/machine/heap.hpp"
#include "emulator/machine/log.hpp"
#include "emulator/machine/warp.hpp"
#include "emulator/meter/meter.hpp"
#include "model/placement.hpp"

namespace gridlens::emulator {

class Cluster;

/// What all blocks of a launch share.
struct Machine {
    const Job& job;
    const Program& program;
    GlobalMemory& memory;
    model::Timing timing;
    Heap heap;
};

/// The warps, shared memory and barriers of one running block. A worker uses it for one block after another.
class Block {
public:
    enum class State { finished, running, spinning, deadlocked };

    /// Shared addresses start after the part that the hardware keeps for itself.
    static constexpr u32 reserved_shared_bytes = 1024;
    static constexpr u32 barriers = 16;

    Block(Machine& machine, Cluster& cluster, Log& log, Meter* meter);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    /// `placement` matters only to a program that reads it.
    void start(BlockNumber number, const model::Placement& placement, Observer* observer);
    /// Gives each warp a turn. `spinning` means that the block goes nowhere until another one writes something.
    State advance();
    /// Records a timeout for the threads that are stuck.
    void abandon(bool deadlocked);

    /// The active lanes reach a barrier that waits for `threads`, or for all if 0. `votes` of them bring a true.
    void arrive(const Warp& warp, u32 barrier, u32 threads, u32 votes);

    /// The lanes that have arrived at the cluster's barrier, and the live ones that have not.
    [[nodiscard]] std::pair<u32, u32> cluster_arrivals() const;
    /// Its warps go on no sooner than the chain allows.
    void pass_cluster_barrier(const model::Chain& latest);

    [[nodiscard]] bool is_over() const { return live_threads_ == 0; }
    [[nodiscard]] Cluster& cluster() const { return cluster_; }
    [[nodiscard]] Machine& machine() const { return machine_; }
    [[nodiscard]] Log& log() const { return log_; }
    [[nodiscard]] Observer* observer() const { return observer_; }
    [[nodiscard]] Meter* meter() const { return meter_; }
    [[nodiscard]] BlockNumber number() const { return number_; }
    [[nodiscard]] Index3 index() const { return index_; }
    [[nodiscard]] const model::Placement& placement() const { return placement_; }
    [[nodiscard]] std::span<const Warp> warps() const { return warps_; }
    [[nodiscard]] ThreadNumber thread(const Warp& warp, u32 lane) const {
        return {first_thread_ + warp.index() * warp_size + lane};
    }
    /// From the first variable on; the reserved part lies just before it.
    [[nodiscard]] std::span<std::byte> shared() { return shared_.span().subspan(reserved_shared_bytes); }

    BlockTally tally;  ///< Complete once the block has ended.

private:
    struct Barrier {
        u32 arrived = 0, expected = 0, votes = 0;
        std::array<LaneMask, warp_size> lanes{};  ///< By warp.
    };

    [[nodiscard]] bool is_complete(const Barrier& barrier) const;
    void release(u32 id);
    void close_tally();
    /// Whether the registers are as they were at the last look.
    bool stands_still();

    Machine& machine_;
    Cluster& cluster_;
    Log& log_;
    Observer* observer_ = nullptr;
    Meter* meter_;
    BlockNumber number_;
    Index3 index_;
    u32 first_thread_ = 0, live_threads_ = 0;
    model::Placement placement_;
    Bytes shared_;
    std::vector<Warp> warps_;
    u32 barriers_in_use_ = 0;
    std::array<Barrier, barriers> barriers_;
    u32 spins_ = 0;
    u64 fingerprint_ = 0;
    bool still_ = false;
};

}  // namespace gridlens::emulator
