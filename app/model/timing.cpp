#include "model/timing.hpp"

#include <algorithm>

#include "model/access_cost.hpp"

namespace gridlens::model {

Timing::Timing(const Device& device, const Launch& launch, std::uint32_t blocks_per_sm)
    : device_(device),
      warps_(launch.warps_per_block()),
      resident_blocks_(std::min(blocks_per_sm, ceil_div(launch.blocks(), device.sms))),
      cycle_ns_(1000.0 / device.clock_mhz),
      sms_at_work_(static_cast<double>(launch.blocks()) / ceil_div(launch.blocks(), device.sms)) {}

double Timing::compute_cycles(const Pipes& pipes) const {
    // From 7.0 on there are 16 integer lanes and 4 for special functions to each scheduler.
    const double lanes = device_.fp32_lanes, integer_lanes = std::min(lanes, 64.0);
    return std::max({pipes.issued / device_.schedulers, pipes.fp32 * warp_size / lanes,
                     pipes.integer * warp_size / integer_lanes, pipes.fp64 * warp_size / device_.rates.fp64_lanes,
                     pipes.special * warp_size / (integer_lanes / 4), pipes.tensor / tensor_lanes(device_)});
}

double Timing::l2_ns(const Traffic& traffic) const {
    return sector_bytes * (static_cast<double>(traffic.l2_reads) / device_.rates.l2_read_gb_per_s +
                           static_cast<double>(traffic.l2_writes) / device_.rates.l2_write_gb_per_s);
}

double Timing::atomic_ns(std::uint64_t turns) const {
    return static_cast<double>(turns) * device_.rates.atomic_ns / turns_per_atomic;
}

BlockTimes Timing::times_of(const BlockWork& work) const {
    const double passes =
        static_cast<double>(work.traffic.l1_passes + work.traffic.shared_passes) + work.pipes.exchanges;
    // A warp that keeps looking at the clock is waiting for it, and ends on time however few turns it gets.
    constexpr double many_looks = 16;
    const bool only_waits = work.pipes.clock_reads > many_looks * warps_;
    return {only_waits ? 0 : static_cast<float>(ns_of(std::max(compute_cycles(work.pipes), passes))),
            static_cast<float>(l2_ns(work.traffic)),
            static_cast<float>(atomic_ns(work.traffic.atomic_turns)),
            static_cast<float>(ns_of(static_cast<double>(work.chain.cycles))),
            static_cast<float>(work.chain.misses),
            work.has_barrier ? 1 : warps_};
}

Demand Timing::demand_of(const BlockTimes& times, const Surroundings& surroundings) const {
    const Rates& rates = device_.rates;
    const double further = std::max(rates.dram_latency_ns - rates.l2_latency_ns, 0.0) * surroundings.dram_share;
    // A warp's chain already holds the time that its own instructions take.
    const double chain = std::max(static_cast<double>(times.chain) - static_cast<double>(times.sm) / warps_, 0.0);
    return {rates.block_setup_ns + chain + times.misses * further,
            std::max<double>({times.sm, times.l2 * surroundings.l2_factor, times.atomics * surroundings.atomic_factor}),
            times.groups};
}

Surroundings Timing::presumed_surroundings() const {
    const Rates& rates = device_.rates;
    return {sms_at_work_ * std::max(rates.l2_write_gb_per_s / rates.dram_gb_per_s, 1.0), sms_at_work_, 1};
}

}  // namespace gridlens::model
