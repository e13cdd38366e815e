#pragma once

#include <cstddef>
#include <span>

#include "core/bytes.hpp"
#include "data/layout.hpp"

namespace gridlens {

struct BufferView {
    Layout layout;
    std::span<const std::byte> bytes;
};

/// Typed, shaped data on the host.
struct Buffer {
    Layout layout;
    Bytes bytes;

    /// All zeros.
    explicit Buffer(const Layout& shape) : layout(shape), bytes(shape.bytes()) {}

    [[nodiscard]] BufferView view() const { return {layout, bytes.span()}; }
};

/// The values at the dark and the bright end when a buffer is drawn.
struct ValueRange {
    double low = 0, high = 0;

    bool operator==(const ValueRange&) const = default;
};

/// The least and the greatest finite value; zeros if there is none.
[[nodiscard]] ValueRange value_range(BufferView buffer);

}  // namespace gridlens
