#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "emulator/observer.hpp"

namespace gridlens::emulator {

// PTX's own names for its types.
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using f32 = float;
using f64 = double;

inline constexpr LaneMask all_lanes = ~LaneMask{0};

/// Lanes come in runs of 8 when their addresses are compared: a row of the narrowest usual block.
inline constexpr u32 run_lanes = 8;

/// The next blocks usually touch what lies just after this one's rows, in more streams than a processor follows.
inline constexpr u32 prefetch_bytes = 128;

/// One value for each lane.
template <typename T>
struct alignas(32) Row : std::array<T, warp_size> {};

/// 1 << lane, as a table so that loops over it vectorise on any processor.
inline constexpr Row<LaneMask> lane_bit = [] {
    Row<LaneMask> bits{};
    for (u32 lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

[[nodiscard]] constexpr u32 first_lane(LaneMask lanes) { return std::countr_zero(lanes); }
[[nodiscard]] constexpr bool has_lane(LaneMask lanes, u32 lane) { return (lanes & lane_bit[lane]) != 0; }

}  // namespace gridlens::emulator
