#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/launch.hpp"
#include "core/rates.hpp"

namespace gridlens {

/// The most SMs that a preset or a modelled chip may have.
inline constexpr std::uint32_t max_sms = 1024;

/// What a block's shared memory and a thread's stack may take, unless a program asks for more.
inline constexpr std::uint32_t default_shared_limit = 48 << 10, default_stack_bytes = 1 << 10;

/// A GPU's limits: a preset's, or those a real device reports.
struct Device {
    std::string id;    ///< The preset's file name, such as "h200"; empty for a real device.
    std::string name;  ///< "H200".
    int major = 0, minor = 0;
    std::uint32_t sms = 0;
    std::uint32_t blocks_per_sm = 0;
    std::uint32_t warps_per_sm = 0;
    std::uint32_t registers_per_sm = 0;
    std::uint32_t shared_bytes_per_sm = 0;
    std::uint32_t shared_bytes_per_block = 0;  ///< With the opt-in.
    std::uint32_t schedulers = 0;              ///< Per SM.
    std::uint32_t fp32_lanes = 0;              ///< Per SM.
    std::uint32_t clock_mhz = 0;               ///< Turns modelled cycles into time.
    std::uint32_t threads_per_block = 0;
    Dim3 max_block, max_grid;
    Rates rates;

    bool operator==(const Device&) const = default;

    /// 90 for compute capability 9.0.
    [[nodiscard]] int capability() const { return major * 10 + minor; }
};

/// The rates of a chip of which only the limits are known.
[[nodiscard]] Rates assumed_rates(const Device& device);

/// How many groups of SMs (GPCs) the model gives the chip. A cluster lies within one.
[[nodiscard]] constexpr std::uint32_t sm_groups(std::uint32_t sms) { return ceil_div(sms, 18U); }
/// SMs are numbered in pairs, and the pairs are dealt round the groups.
[[nodiscard]] constexpr std::uint32_t group_of_sm(std::uint32_t sm, std::uint32_t sms) {
    return sm / 2 % sm_groups(sms);
}
/// How many those groups hold at once.
[[nodiscard]] std::uint32_t resident_clusters(const Device& device, std::uint32_t blocks_per_sm,
                                              std::uint32_t blocks_per_cluster);

/// What the driver adds to a block's shared memory.
[[nodiscard]] inline std::uint32_t reserved_shared_bytes(const Device& device) { return device.major >= 8 ? 1024 : 0; }

/// What a cluster may hold unless its kernel asks for more, and the most that it can then have.
inline constexpr std::uint32_t portable_cluster_blocks = 8;
[[nodiscard]] std::uint32_t most_cluster_blocks(const Device& device);

/// Multiply-adds of 16-bit numbers that an SM's tensor cores do in a cycle for wmma and mma.sync, from published
/// figures.
[[nodiscard]] double tensor_lanes(const Device& device);

/// A larger or a smaller chip of the same kind, whose memory grows and shrinks with it.
[[nodiscard]] Device with_sms(Device device, std::uint32_t sms);

/// What a kernel needs, without probes.
struct KernelResources {
    std::uint32_t registers = 0;     ///< Per thread.
    std::uint32_t shared_bytes = 0;  ///< Static, per block.
    bool estimated = false;          ///< No assembler for the device was there to count the registers.
    /// The bytes of stack that the kernel and each function that it calls take, by their names in the PTX.
    std::map<std::string, std::uint32_t> frames;

    bool operator==(const KernelResources&) const = default;
};

/// Throws an Error that names the rule and both numbers if the device cannot run this shape of launch.
void check_shape(const Launch& launch, const Device& device);

/// Likewise, and also if it is past gridlens's own limit on threads.
void check_launch(const Launch& launch, const Device& device);

/// Likewise, if one block needs more registers or shared memory than the device has, or a cluster or a cooperative grid
/// has no room.
void check_resources(const Launch& launch, const KernelResources& resources, const Device& device);

}  // namespace gridlens
