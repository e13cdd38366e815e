#pragma once

#include <cstdint>

#include "core/launch.hpp"

// The bit layouts here are shared by the probes, the emulator, the shaders and the capture file.
namespace gridlens {

/// What one thread read from its own special registers. Stored at its ThreadNumber.
struct alignas(16) ThreadRecord {
    static constexpr std::uint32_t working_bit = 1U << 26;  ///< It touched global or shared memory, or printed.
    static constexpr std::uint32_t wrote_bit = 1U << 27;    ///< It wrote global memory.

    std::uint32_t block_x = 0;
    std::uint32_t block_yz = 0;  ///< y | z << 16.
    std::uint32_t thread = 0;    ///< x | y << 10 | z << 20, and the two bits above.
    std::uint32_t place = 0;     ///< %laneid | %warpid << 8 | %smid << 16.

    bool operator==(const ThreadRecord&) const = default;

    /// A threadIdx as `thread` holds it.
    [[nodiscard]] GRIDLENS_HOST_DEVICE static constexpr std::uint32_t packed(Index3 at) {
        return at.x | at.y << 10 | at.z << 20;
    }

    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Index3 block_idx() const {
        return {block_x, block_yz & 0xffff, block_yz >> 16};
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Index3 thread_idx() const {
        return {thread & 0x3ff, thread >> 10 & 0x3ff, thread >> 20 & 0x3f};
    }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr bool working() const { return (thread & working_bit) != 0; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr bool wrote() const { return (thread & wrote_bit) != 0; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t lane() const { return place & 0xff; }
    /// %warpid: a slot on the SM, not thread / 32.
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t warp_slot() const { return place >> 8 & 0xff; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr SmId sm() const { return {place >> 16}; }
};

/// A warp's life by %globaltimer, or by the model's clock. Stored at its WarpNumber.
struct alignas(16) WarpRecord {
    std::uint64_t start_ns = 0, end_ns = 0;

    bool operator==(const WarpRecord&) const = default;
};

/// Derived from a block's threads and warps. Stored at its BlockNumber.
struct alignas(16) BlockRecord {
    SmId sm;
    std::uint32_t working_threads = 0;
    float start_ns = 0, end_ns = 0;  ///< Since the launch's first warp started.

    bool operator==(const BlockRecord&) const = default;
};

/// Who wrote one element. Atomics count as writes.
struct Writer {
    static constexpr std::uint32_t thread_mask = (1U << 27) - 1;  ///< One writer's ThreadNumber + 1; 0 for none.
    static constexpr std::uint32_t several_bit = 1U << 30;        ///< Several threads wrote it, in any way.
    static constexpr std::uint32_t collided_bit = 1U << 31;  ///< Plain stores of several threads hit the same byte.

    std::uint32_t bits = 0;

    bool operator==(const Writer&) const = default;

    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr bool written() const { return bits != 0; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr ThreadNumber thread() const { return {(bits & thread_mask) - 1}; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr bool several() const { return (bits & several_bit) != 0; }
    [[nodiscard]] GRIDLENS_HOST_DEVICE constexpr bool collided() const { return (bits & collided_bit) != 0; }
};

/// The writer of two parts of one element that share no byte.
[[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Writer joined(Writer a, Writer b) {
    if (!a.written() || !b.written()) return {a.bits | b.bits};
    const bool differ = a.thread().value != b.thread().value;
    return {a.bits | (b.bits & ~Writer::thread_mask) | (differ ? Writer::several_bit : 0)};
}

}  // namespace gridlens
