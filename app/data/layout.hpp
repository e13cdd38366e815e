#pragma once

#include <cstdint>
#include <string>

#include "core/dim3.hpp"
#include "data/scalar.hpp"

namespace gridlens {

/// How a buffer's bytes are read. An element is all the channels at one position: a pixel, a vector or a struct.
struct Layout {
    Scalar scalar = Scalar::f32;
    Dim3 extent;  ///< Width, height and depth, in elements.
    std::uint32_t channels = 1;
    bool planar = false;  ///< Each channel is a whole plane, rather than interleaved.

    bool operator==(const Layout&) const = default;

    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint64_t elements() const { return extent.count(); }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint64_t scalars() const { return elements() * channels; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint64_t bytes() const { return scalars() * size_of(scalar); }

    /// The byte offset of one channel of one element.
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint64_t offset_of(std::uint64_t element,
                                                                         std::uint32_t channel = 0) const {
        return (planar ? channel * elements() + element : element * channels + channel) * size_of(scalar);
    }
    /// The element that holds a byte of the buffer.
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint64_t element_at(std::uint64_t offset) const {
        const std::uint64_t index = offset / size_of(scalar);
        return planar ? index % elements() : index / channels;
    }
};

/// Throws an Error, which begins with `what`, if the layout is empty or past gridlens's limits.
void check_layout(const Layout& layout, const std::string& what);

/// "76 × 62 f32", "76 × 62 u8 × 3".
[[nodiscard]] std::string to_string(const Layout& layout);

}  // namespace gridlens
