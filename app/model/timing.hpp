#pragma once

#include "core/device.hpp"
#include "ptx/module.hpp"

namespace gridlens::model {

/// Roughly the cycles that an instruction holds up a warp which has its scheduler to itself.
[[nodiscard]] std::uint32_t cycles_of(const ptx::Instruction& instruction);

/// Turns a warp's cycles into time, on an SM that is as full as the launch makes it.
class Timing {
public:
    Timing(const Device& device, const Launch& launch, std::uint32_t blocks_per_sm);

    /// Since its block was placed.
    [[nodiscard]] std::uint64_t elapsed_ns(std::uint64_t cycles) const {
        return static_cast<std::uint64_t>(static_cast<double>(cycles + start_cycles) * ns_per_cycle_) + 1;
    }
    [[nodiscard]] std::uint64_t cycles_lasting(std::uint64_t ns) const {
        return static_cast<std::uint64_t>(static_cast<double>(ns) / ns_per_cycle_);
    }
    /// %clock64 of a warp whose block started at `start_ns`.
    [[nodiscard]] std::uint64_t sm_clock(std::uint64_t start_ns, std::uint64_t cycles) const {
        return static_cast<std::uint64_t>(
            (static_cast<double>(start_ns) + static_cast<double>(cycles) * ns_per_cycle_) * clock_ghz_);
    }

private:
    static constexpr std::uint64_t start_cycles = 200;  ///< To set a block up.

    double clock_ghz_, ns_per_cycle_;
};

}  // namespace gridlens::model
