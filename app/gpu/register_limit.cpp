#include "gpu/register_limit.hpp"

#include <algorithm>

namespace gridlens::gpu {

int register_limit(const Device& device, const KernelResources& plain) {
    // Registers are given in units of 8 a thread, to warps that are dealt evenly among the schedulers.
    constexpr std::uint32_t unit = 8, most = 255, for_probes = 12;
    const std::uint32_t per_lane = device.registers_per_sm / device.schedulers / warp_size;
    const auto allowing = [&](std::uint32_t warps_per_scheduler) {
        return per_lane / warps_per_scheduler / unit * unit;
    };

    const std::uint32_t largest_block = std::min(per_lane / round_up(std::max(plain.registers, 1U), unit),
                                                 device.threads_per_block / warp_size / device.schedulers);
    // Left to itself the assembler spends registers freely, and the SMs would hold fewer blocks than they need to.
    const std::uint32_t wanted =
        std::max(allowing(device.warps_per_sm / device.schedulers), round_up(plain.registers + for_probes, unit));
    return static_cast<int>(std::min({allowing(largest_block), wanted, most}));
}

}  // namespace gridlens::gpu
