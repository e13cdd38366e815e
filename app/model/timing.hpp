#pragma once

#include "core/device.hpp"
#include "model/work.hpp"

namespace gridlens::model {

/// A block's work in nanoseconds, before it is known what the rest of the launch does.
struct BlockTimes {
    float sm = 0;               ///< Of its SM's busiest unit.
    float l2 = 0, atomics = 0;  ///< Of the whole chip's L2, and of one place there.
    float chain = 0, misses = 0;
    std::uint32_t groups = 1;
};

/// What a block asks of the SM that it runs on.
struct Demand {
    double waiting_ns = 0;  ///< Passes however many others there are.
    double busy_ns = 0;     ///< At its bottleneck, which serves one at a time.
    /// The parts that wait independently: its warps, or only the whole block if it has barriers.
    std::uint32_t groups = 1;
};

/// What a block's times are worth in this launch.
struct Surroundings {
    double l2_factor = 1;      ///< The SMs that share L2 and DRAM, times by how much DRAM is the slower.
    double atomic_factor = 1;  ///< Those that make atomics, times the share of the place that gets most.
    double dram_share = 1;     ///< Of the misses that a warp waits for.
};

/// Turns counts into time, for one launch on one device.
class Timing {
public:
    Timing(const Device& device, const Launch& launch, std::uint32_t blocks_per_sm);

    /// Cycles for which the instructions keep the busiest of an SM's schedulers and pipes.
    [[nodiscard]] double compute_cycles(const Pipes& pipes) const;
    [[nodiscard]] double l2_ns(const Traffic& traffic) const;
    [[nodiscard]] double atomic_ns(std::uint64_t turns) const;
    [[nodiscard]] BlockTimes times_of(const BlockWork& work) const;
    [[nodiscard]] Demand demand_of(const BlockTimes& times, const Surroundings& surroundings) const;
    /// For a block that must be timed before the others have run: all are taken to be like it, and caches cold.
    [[nodiscard]] Surroundings presumed_surroundings() const;

    [[nodiscard]] double ns_of(double cycles) const { return cycles * cycle_ns_; }
    [[nodiscard]] std::uint64_t cycles_lasting(double ns) const { return static_cast<std::uint64_t>(ns / cycle_ns_); }
    /// The SMs that work at once, on average until the fullest is done.
    [[nodiscard]] double sms_at_work() const { return sms_at_work_; }
    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] std::uint32_t resident_blocks() const { return resident_blocks_; }  ///< On an SM, at most.

private:
    const Device& device_;
    std::uint32_t warps_, resident_blocks_;
    double cycle_ns_, sms_at_work_;
};

}  // namespace gridlens::model
