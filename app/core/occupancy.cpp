#include "core/occupancy.hpp"

#include <algorithm>

namespace gridlens {
namespace {

// The allocation rules are those of the toolkit's cuda_occupancy.h, against which the tests hold them. They are
// spelt out because that header knows nothing before 3.0 and takes the block limit from the compute capability,
// which a user's preset may set for itself.

struct RegisterUse {
    std::uint32_t per_block, blocks;
};

RegisterUse register_use(const Device& device, std::uint32_t warps, std::uint32_t per_thread) {
    if (per_thread == 0) return {0, Occupancy::unlimited};
    if (device.major == 1) {
        const std::uint32_t per_block =
            round_up(round_up(warps, 2U) * warp_size * per_thread, device.minor < 2 ? 256U : 512U);
        return {per_block, device.registers_per_sm / per_block};
    }
    // Each warp's registers lie within one part of the register file, so the warps that fit are a multiple of these.
    const std::uint32_t parts = device.major == 2 || device.capability() == 60 ? 2 : 4;
    const std::uint32_t per_warp = round_up(per_thread * warp_size, device.major == 2 ? 64U : 256U);
    const std::uint32_t blocks = device.registers_per_sm / parts / per_warp * parts / warps;
    return {(blocks == 0 ? round_up(warps, parts) : warps) * per_warp, blocks};
}

std::uint32_t shared_allocation(const Device& device, std::uint32_t bytes) {
    const std::uint32_t unit = device.major == 1 ? 512 : device.major == 2 || device.major >= 8 ? 128 : 256;
    return round_up(bytes + reserved_shared_bytes(device), unit);
}

}  // namespace

Occupancy occupancy(const Device& device, std::uint32_t threads_per_block, std::uint32_t registers_per_thread,
                    std::uint32_t shared_bytes) {
    constexpr std::uint32_t most_registers = 255;
    const bool threads_fit = threads_per_block >= 1 && threads_per_block <= device.threads_per_block;
    const std::uint32_t warps = ceil_div(std::clamp(threads_per_block, 1U, 1024U), warp_size);
    const RegisterUse registers = register_use(device, warps, std::min(registers_per_thread, most_registers + 1));
    const std::uint32_t shared = shared_allocation(device, std::min(shared_bytes, 1U << 30));

    Occupancy result{.registers_per_block = registers.per_block, .shared_bytes_per_block = shared};
    result.allowed = {
        threads_fit ? device.warps_per_sm / warps : 0,
        registers_per_thread <= most_registers ? registers.blocks : 0,
        shared_bytes > device.shared_bytes_per_block ? 0
        : shared == 0                                ? Occupancy::unlimited
                                                     : device.shared_bytes_per_sm / shared,
        device.blocks_per_sm,
    };
    result.blocks_per_sm = std::ranges::min(result.allowed);
    return result;
}

std::vector<Limiter> Occupancy::limited_by() const {
    std::vector<Limiter> limiters;
    for (std::size_t i = 0; i < allowed.size(); ++i) {
        if (allowed[i] == blocks_per_sm) limiters.push_back(static_cast<Limiter>(i));
    }
    return limiters;
}

std::string_view name_of(Limiter limiter) {
    constexpr std::array<std::string_view, 4> names{"warps", "registers", "shared", "blocks"};
    return names[static_cast<std::size_t>(limiter)];
}

double occupied_share(const Device& device, const Occupancy& occupancy, std::uint32_t threads_per_block) {
    return static_cast<double>(occupancy.blocks_per_sm) * ceil_div(threads_per_block, warp_size) / device.warps_per_sm;
}

std::string_view resource_name(Limiter limiter) {
    constexpr std::array<std::string_view, 4> names{"Warp slots", "Registers", "Shared memory", "Block slots"};
    return names.at(static_cast<std::size_t>(limiter));
}

}  // namespace gridlens
