#pragma once

#include <cstdint>

#include "core/portable.hpp"

namespace gridlens {

/// A position in a grid, a block or a buffer.
struct Index3 {
    std::uint32_t x = 0, y = 0, z = 0;

    bool operator==(const Index3&) const = default;
};

/// The extent of a grid, a block or a buffer. Linear order has x varying fastest.
struct Dim3 {
    std::uint32_t x = 1, y = 1, z = 1;

    bool operator==(const Dim3&) const = default;

    /// The number of positions; saturates rather than wraps.
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint64_t count() const {
        const std::uint64_t plane = std::uint64_t{x} * y;
        return z > 1 && plane > UINT64_MAX / z ? UINT64_MAX : plane * z;
    }
    /// 3 with a depth, else 2 with a height, else 1.
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr int rank() const { return z > 1 ? 3 : y > 1 ? 2 : 1; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t linear(Index3 at) const {
        return at.x + x * (at.y + y * at.z);
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Index3 position(std::uint32_t index) const {
        return {index % x, index / x % y, index / x / y};
    }
};

template <typename T>
[[nodiscard]] GRIDLENS_HOST_DEVICE constexpr T ceil_div(T value, T step) {
    return value / step + (value % step != 0);
}

template <typename T>
[[nodiscard]] GRIDLENS_HOST_DEVICE constexpr T round_up(T value, T step) {
    return ceil_div(value, step) * step;
}

}  // namespace gridlens
