#include "core/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/occupancy.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

void check_axes(const std::string& what, Dim3 extent, Dim3 most, const Device& device) {
    const std::array sizes{extent.x, extent.y, extent.z}, limits{most.x, most.y, most.z};
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const char name = "xyz"[axis];
        if (sizes[axis] == 0) {
            throw Error(fmt::format("the {0}'s {1} is 0, so it has no threads; each size of a {0} is at least 1{2}",
                                    what, name, what == "grid" ? ". Round up: (n + block - 1) / block" : ""),
                        what);
        }
        if (sizes[axis] > limits[axis]) {
            throw Error(fmt::format("the {}'s {} is {}; on the {} it is at most {}", what, name, sizes[axis],
                                    device.name, limits[axis]),
                        what);
        }
    }
}

void check_clusters(const Launch& launch, const Device& device) {
    const Dim3 grid = launch.grid, size = launch.cluster;
    if (size.count() == 1) return;
    if (device.major < 9) {
        throw Error(
            fmt::format("clusters need compute capability 9.0, and the {} has {}.{}; the emulator has them with "
                        "--device h200",
                        device.name, device.major, device.minor),
            "cluster");
    }
    if (size.count() == 0 || size.count() > most_cluster_blocks(device)) {
        throw Error(fmt::format("the cluster is {} blocks; on the {} it holds 1 to {}", size.count(), device.name,
                                most_cluster_blocks(device)),
                    "cluster");
    }
    if (grid.x % size.x != 0 || grid.y % size.y != 0 || grid.z % size.z != 0) {
        throw Error(fmt::format("a grid of {} blocks is not whole clusters of {}: round each of its sizes up to a "
                                "multiple of the cluster's",
                                to_string(grid), to_string(size)),
                    "cluster");
    }
}

/// For the blocks that must be resident together.
void check_room(const Launch& launch, std::uint32_t blocks_per_sm, const Device& device) {
    const std::uint32_t size = launch.blocks_per_cluster(),
                        on_chip = size * resident_clusters(device, blocks_per_sm, size);
    if (on_chip == 0) {
        throw Error(fmt::format("the {} blocks of a cluster must be resident at once, and no group of this chip's SMs "
                                "holds so many of them",
                                size),
                    "cluster");
    }
    if (launch.cooperative && launch.grid.count() > on_chip) {
        throw Error(
            fmt::format("all {} blocks of a cooperative launch must be resident at once, and the {} holds {} of "
                        "them. Launch at most that many, and let each thread loop over the data",
                        with_commas(launch.grid.count()), device.name, with_commas(on_chip)),
            "grid");
    }
}

}  // namespace

std::uint32_t resident_clusters(const Device& device, std::uint32_t blocks_per_sm, std::uint32_t blocks_per_cluster) {
    std::vector<std::uint32_t> room(sm_groups(device.sms));
    for (std::uint32_t sm = 0; sm < device.sms; ++sm) room[group_of_sm(sm, device.sms)] += blocks_per_sm;
    std::uint32_t clusters = 0;
    for (const std::uint32_t blocks : room) clusters += blocks / blocks_per_cluster;
    return clusters;
}

std::uint32_t most_cluster_blocks(const Device& device) {
    return device.major < 9 ? 1 : device.major < 11 ? 2 * portable_cluster_blocks : portable_cluster_blocks;
}

double tensor_lanes(const Device& device) {
    if (device.major < 7) return device.fp32_lanes;
    // Only wgmma and its successors reach the newer data-centre chips' full rates.
    if (device.major == 9 || device.major == 10) return 1280;
    return device.capability() == 80 ? 1024 : 512;
}

Rates assumed_rates(const Device& device) {
    const double cycle_ns = 1000.0 / device.clock_mhz, sm_cycles_per_ns = device.sms / cycle_ns;
    const bool for_data_centres = device.minor == 0 && device.major >= 6 && device.major < 12;
    return {.fp64_lanes = device.fp32_lanes / (for_data_centres ? 2.0 : 64.0),
            .l1_bytes = device.shared_bytes_per_sm + 28.0 * 1024,
            .l2_bytes = device.sms * 448.0 * 1024,
            .dram_gb_per_s = 17 * sm_cycles_per_ns,
            .l2_read_gb_per_s = 32 * sm_cycles_per_ns,
            .l2_write_gb_per_s = 18 * sm_cycles_per_ns,
            .l2_latency_ns = 290 * cycle_ns,
            .dram_latency_ns = 700 * cycle_ns,
            .atomic_ns = 1.45 * cycle_ns,
            .float_atomic_ns = 3.5 * cycle_ns,
            .launch_ns = 2400 * cycle_ns,
            .block_start_ns = 1.2 * cycle_ns,
            .block_setup_ns = 500 * cycle_ns};
}

Device with_sms(Device device, std::uint32_t sms) {
    if (sms == device.sms) return device;
    const double share = static_cast<double>(sms) / std::exchange(device.sms, sms);
    Rates& rates = device.rates;
    for (double* rate : {&rates.dram_gb_per_s, &rates.l2_read_gb_per_s, &rates.l2_write_gb_per_s})
        *rate = std::clamp(*rate * share, Rates::least_rate, Rates::most_rate);
    rates.l2_bytes = std::min(rates.l2_bytes * share, Rates::most_l2_bytes);
    rates.basis = Basis::assumed;
    return device;
}

void check_shape(const Launch& launch, const Device& device) {
    if (launch.block.count() > device.threads_per_block) {
        const std::string size = launch.block.rank() == 1 ? "the block" : to_string(launch.block);
        throw Error(fmt::format("{} is {} threads; a block holds at most {}", size, launch.block.count(),
                                device.threads_per_block),
                    "block");
    }
    check_axes("block", launch.block, device.max_block, device);
    check_axes("grid", launch.grid, device.max_grid, device);
    check_clusters(launch, device);
}

void check_launch(const Launch& launch, const Device& device) {
    check_shape(launch, device);
    if (launch.grid.count() > limits::threads / launch.threads_per_block()) {
        throw Error(
            fmt::format("a grid of {} with {} in each block is past gridlens's limit of {} (2^26) threads a launch",
                        counted(launch.grid.count(), "block"), counted(launch.threads_per_block(), "thread"),
                        with_commas(limits::threads)),
            "grid");
    }
}

void check_resources(const Launch& launch, const KernelResources& resources, const Device& device) {
    const std::uint64_t shared = std::uint64_t{resources.shared_bytes} + launch.shared_bytes;
    if (shared > device.shared_bytes_per_block) {
        throw Error(fmt::format("a block needs {} bytes of shared memory ({} static, {} dynamic); on the {} it gets at "
                                "most {}",
                                shared, resources.shared_bytes, launch.shared_bytes, device.name,
                                device.shared_bytes_per_block),
                    "shared");
    }
    const Occupancy fit = occupancy(device, launch.threads_per_block(), resources.registers, shared);
    if (fit.blocks_per_sm > 0) return check_room(launch, fit.blocks_per_sm, device);
    if (fit.limited_by().front() == Limiter::registers) {
        throw Error(
            fmt::format("{} of {} registers each need {} registers as the hardware allots them; an SM of the {} "
                        "has {}. Use a smaller block",
                        counted(launch.threads_per_block(), "thread"), resources.registers, fit.registers_per_block,
                        device.name, device.registers_per_sm),
            "block");
    }
    throw Error(fmt::format("a block of {} and {} bytes of shared memory does not fit on an SM of the {}, which holds "
                            "{} and {} bytes",
                            counted(launch.warps_per_block(), "warp"), fit.shared_bytes_per_block, device.name,
                            counted(device.warps_per_sm, "warp"), device.shared_bytes_per_sm),
                "block");
}

}  // namespace gridlens
