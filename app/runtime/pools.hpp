#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include "core/dim3.hpp"

namespace gridlens::runtime {

/// Only the accounts of a memory pool. Each allocation still has a slot of its own, so a stale pointer is recognised.
struct Pool {
    static constexpr std::uint64_t granule = 32 << 20;
    static constexpr std::uint64_t default_handle = 8;

    std::uint64_t threshold = 0, used = 0, most_used = 0, reserved = 0, most_reserved = 0;
    std::map<int, int> policies;  ///< Those that the program has set.

    void take(std::uint64_t bytes) {
        most_used = std::max(most_used, used += bytes);
        most_reserved = std::max(most_reserved, reserved = std::max(reserved, round_up(used, granule)));
    }
    void trim_to(std::uint64_t bytes) {
        if (bytes < reserved) reserved = round_up(std::max(used, bytes), granule);
    }
};

}  // namespace gridlens::runtime
