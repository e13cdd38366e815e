#include "gpu/register_limit.hpp"

#include <algorithm>

namespace gridlens::gpu {

namespace {

// Registers are given in units of 8 a thread, to warps that are dealt evenly among the schedulers.
constexpr std::uint32_t register_unit = 8, most_registers = 255;

std::uint32_t registers_per_lane(const Device& device) {
    return device.registers_per_sm / device.schedulers / warp_size;
}

std::uint32_t registers_allowing(const Device& device, std::uint32_t warps_per_scheduler) {
    return std::min(registers_per_lane(device) / warps_per_scheduler / register_unit * register_unit, most_registers);
}

/// On one scheduler.
std::uint32_t warps_allowed(const Device& device, const KernelResources& resources) {
    return registers_per_lane(device) / round_up(std::max(resources.registers, 1U), register_unit);
}

}  // namespace

int register_limit(const Device& device, const KernelResources& plain) {
    constexpr std::uint32_t for_probes = 12;
    const std::uint32_t largest_block =
        std::min(warps_allowed(device, plain), device.threads_per_block / warp_size / device.schedulers);
    // Left to itself the assembler spends registers freely, and the SMs would hold fewer blocks than they need to.
    const std::uint32_t wanted = std::max(registers_allowing(device, device.warps_per_sm / device.schedulers),
                                          round_up(plain.registers + for_probes, register_unit));
    return static_cast<int>(std::min(registers_allowing(device, largest_block), wanted));
}

int registers_at_same_occupancy(const Device& device, const KernelResources& plain) {
    return static_cast<int>(
        registers_allowing(device, std::min(warps_allowed(device, plain), device.warps_per_sm / device.schedulers)));
}

}  // namespace gridlens::gpu
