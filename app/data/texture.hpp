#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "data/layout.hpp"

namespace gridlens {

/// How coordinates become texels.
struct Sampling {
    enum class Edge { wrap, clamp, mirror, border };  ///< As cudaTextureAddressMode.
    static constexpr std::array<std::string_view, 4> edge_names{"wrap", "clamp", "mirror", "border"};

    std::array<Edge, 3> edges{Edge::clamp, Edge::clamp, Edge::clamp};
    bool linear = false;
    bool normalized = false;  ///< Coordinates run from 0 to 1. Without that, edges neither wrap nor mirror.

    bool operator==(const Sampling&) const = default;
};

/// A texture or surface object, over one of a launch's buffers.
struct Texture {
    enum class Memory { array, linear, pitched };
    static constexpr std::uint32_t most = 4096;

    /// An object's handle lies in its buffer's slot of the address space, far past the buffer, and ends in its number.
    [[nodiscard]] static constexpr std::uint64_t handle_for(std::uint64_t buffer_address, std::uint32_t number) {
        return buffer_address + (std::uint64_t{1} << 33) + number;
    }
    [[nodiscard]] constexpr std::uint32_t number() const { return handle % most; }
    [[nodiscard]] std::uint32_t texel_bytes() const { return size_of(layout.scalar) * layout.channels; }

    std::uint64_t handle = 0, address = 0;  ///< The second is of its first texel.
    Memory memory = Memory::array;
    Layout layout;            ///< Layers lie along z.
    std::uint32_t pitch = 0;  ///< The bytes from row to row.
    std::uint32_t rank = 2;   ///< Of its coordinates, without the layer.
    std::uint32_t flags = 0;  ///< Of its array, as cudaMalloc3DArray takes them.
    Sampling sampling;
    bool as_fractions = false;              ///< Integers are read as floats from 0, or -1, to 1.
    std::array<std::uint32_t, 4> border{};  ///< The bits of floats.
    bool is_surface = false;

    bool operator==(const Texture&) const = default;
};

}  // namespace gridlens
