#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace gridlens {

enum class Limiter { warps, registers, shared, blocks };

struct Occupancy {
    static constexpr std::uint32_t unlimited = UINT32_MAX;

    std::uint32_t blocks_per_sm = 0;           ///< 0 where one block does not fit.
    std::array<std::uint32_t, 4> allowed{};    ///< Blocks per SM that each Limiter alone would allow.
    std::uint32_t registers_per_block = 0;     ///< As allocated, with rounding.
    std::uint32_t shared_bytes_per_block = 0;  ///< As allocated, with rounding and the driver's share.

    bool operator==(const Occupancy&) const = default;

    [[nodiscard]] std::vector<Limiter> limited_by() const;
};

/// How many blocks one SM holds at once. `shared_bytes` is static plus dynamic.
[[nodiscard]] Occupancy occupancy(const Device& device, std::uint32_t threads_per_block,
                                  std::uint32_t registers_per_thread, std::uint32_t shared_bytes);

[[nodiscard]] std::string_view name_of(Limiter limiter);

/// The share of an SM's warp slots that are filled.
[[nodiscard]] double occupied_share(const Device& device, const Occupancy& occupancy, std::uint32_t threads_per_block);

/// What an SM runs out of: "Warp slots".
[[nodiscard]] std::string_view resource_name(Limiter limiter);

}  // namespace gridlens
