#pragma once

#include <array>
#include <string_view>

namespace gridlens {

/// Where a chip's rates come from.
enum class Basis {
    assumed,     ///< Scaled from an H200's by the number of SMs and the clock.
    published,   ///< Its maker's figures for memory and caches; the rest is assumed.
    calibrated,  ///< Microbenchmarks on the chip.
    checked,     ///< Those, and the model's times were then held against kernels measured on it.
};
inline constexpr std::array<std::string_view, 4> basis_names{"assumed", "published", "calibrated", "checked"};

/// What the time model needs to know of a chip besides its limits; docs/devices.md explains each.
struct Rates {
    static constexpr double least_rate = 0.01, most_rate = 1e8, most_l2_bytes = 1 << 30;

    Basis basis = Basis::assumed;
    double fp64_lanes = 0;
    double l1_bytes = 0, l2_bytes = 0;
    double dram_gb_per_s = 0, l2_read_gb_per_s = 0, l2_write_gb_per_s = 0;  ///< Also bytes a nanosecond.
    double l2_latency_ns = 0, dram_latency_ns = 0;
    double atomic_ns = 0, float_atomic_ns = 0;
    double launch_ns = 0, block_start_ns = 0, block_setup_ns = 0;

    bool operator==(const Rates&) const = default;
};

}  // namespace gridlens
