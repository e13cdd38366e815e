#include "model/timing.hpp"

#include <algorithm>

namespace gridlens::model {
namespace {

constexpr std::uint32_t arithmetic_cycles = 4;
/// The mean of cycles_of in typical kernels: so many warps can share a scheduler before any waits for it.
constexpr double mean_cycles = 8;

}  // namespace

std::uint32_t cycles_of(const ptx::Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    const auto is_any = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, opcode) != names.end();
    };
    if (is_any({"mov", "cvta"})) return 1;
    if (is_any({"ld", "ldu", "st", "atom", "red"})) {
        const ptx::Space space = instruction.space();
        if (space == ptx::Space::param) return 1;
        if (space != ptx::Space::global && space != ptx::Space::generic) return 12;
        return is_any({"st", "red"}) ? 24 : 120;
    }
    const std::uint32_t factor = instruction.has("f64") ? 2 : 1;
    if (is_any({"div", "rem", "sqrt", "rcp"})) return 40 * factor;
    if (is_any({"sin", "cos", "ex2", "lg2", "rsqrt", "tanh", "shfl", "bar", "barrier", "call"})) return 16;
    return arithmetic_cycles * factor;
}

Timing::Timing(const Device& device, const Launch& launch, std::uint32_t blocks_per_sm)
    : clock_ghz_(std::max(device.clock_mhz, 1U) / 1000.0) {
    const std::uint32_t resident_warps =
        std::min(blocks_per_sm, ceil_div(launch.blocks(), device.sms)) * launch.warps_per_block();
    const double issued_per_cycle =
        std::min<double>(device.schedulers, static_cast<double>(device.fp32_lanes) / warp_size);
    ns_per_cycle_ = std::max(1.0, resident_warps / (std::max(issued_per_cycle, 0.125) * mean_cycles)) / clock_ghz_;
}

}  // namespace gridlens::model
