#pragma once

#include <cstdint>

#include "core/dim3.hpp"

// The contents of ptx::child_queue. The device's half of this is in toolchain/preludes.cpp.
namespace gridlens {

/// Followed by `capacity` entries.
struct alignas(16) ChildQueue {
    std::uint32_t asked = 0;  ///< May exceed the capacity.
    std::uint32_t capacity = 0, entry_bytes = 0, refused = 0;
};

/// Followed by the kernel's parameters.
struct alignas(16) QueuedLaunch {
    static constexpr std::uint64_t tail_stream = 3;  ///< cudaStreamTailLaunch.

    std::uint64_t function = 0, stream = 0;
    Dim3 grid, block;
    std::uint32_t shared_bytes = 0, thread = 0, error = 0;
};

}  // namespace gridlens
