#pragma once

#include "core/device.hpp"
#include "emulator/machine/lanes.hpp"

namespace gridlens::emulator {

/// Roughly the cycles that an instruction holds up a warp which has its scheduler to itself.
[[nodiscard]] u32 cycles_of(const ptx::Instruction& instruction);

/// Turns a warp's cycles into time, on an SM that is as full as the launch makes it.
class Timing {
public:
    Timing(const Device& device, const Launch& launch, u32 blocks_per_sm);

    /// Since its block was placed.
    [[nodiscard]] u64 elapsed_ns(u64 cycles) const {
        return static_cast<u64>(static_cast<f64>(cycles + start_cycles) * ns_per_cycle_) + 1;
    }
    [[nodiscard]] u64 cycles_lasting(u64 ns) const { return static_cast<u64>(static_cast<f64>(ns) / ns_per_cycle_); }
    /// %clock64 of a warp whose block started at `start_ns`.
    [[nodiscard]] u64 sm_clock(u64 start_ns, u64 cycles) const {
        return static_cast<u64>((static_cast<f64>(start_ns) + static_cast<f64>(cycles) * ns_per_cycle_) * clock_ghz_);
    }

private:
    static constexpr u64 start_cycles = 200;  ///< To set a block up.

    f64 clock_ghz_, ns_per_cycle_;
};

}  // namespace gridlens::emulator
