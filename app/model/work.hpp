#pragma once

#include <cstdint>

// What the emulator counts for the time model. docs/time-model.md explains the model.
namespace gridlens::model {

/// Warp instructions, and how many of them go to each kind of lanes. One that keeps a pipe for two turns counts twice.
struct Pipes {
    double issued = 0, fp32 = 0, integer = 0, fp64 = 0, special = 0;
    double exchanges = 0;  ///< Shuffles, which pass through shared memory's crossbar.
    double clock_reads = 0;
    double tensor = 0;  ///< Multiply-adds of whole warps, as many as would take as long in 16 bits.

    constexpr void add(const Pipes& more, double times = 1) {
        issued += more.issued * times;
        fp32 += more.fp32 * times;
        integer += more.integer * times;
        fp64 += more.fp64 * times;
        special += more.special * times;
        exchanges += more.exchanges * times;
        clock_reads += more.clock_reads * times;
        tensor += more.tensor * times;
    }
};

/// What accesses keep busy. L1 and shared memory are one unit, which makes one pass a cycle.
struct Traffic {
    std::uint64_t l1_passes = 0, shared_passes = 0;
    /// In sectors; a line of which only one is wanted takes as long as two.
    std::uint64_t l2_reads = 0, l2_writes = 0;
    std::uint64_t atomic_turns = 0;  ///< At L2, in quarters of Rates::atomic_ns.

    constexpr void add(const Traffic& more) {
        l1_passes += more.l1_passes;
        shared_passes += more.shared_passes;
        l2_reads += more.l2_reads;
        l2_writes += more.l2_writes;
        atomic_turns += more.atomic_turns;
    }
};

inline constexpr std::uint32_t turns_per_atomic = 4;

/// What one warp waits for, one thing after another, if it has the SM to itself.
struct Chain {
    std::uint64_t cycles = 0;  ///< With each miss answered by L2.
    std::uint64_t misses = 0;  ///< Loads that wait together count once.

    /// Becomes the longer of the two.
    constexpr void include(const Chain& other) {
        if (other.cycles > cycles) *this = other;
    }
};

struct BlockWork {
    Pipes pipes;
    Traffic traffic;
    Chain chain;  ///< Of its slowest warp.
    bool has_barrier = false;
};

}  // namespace gridlens::model
