#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gpu/probes/survey.hpp"

namespace gridlens::gpu {

struct StoreStride {
    ptx::Origin origin;
    /// From the address of the thread with threadIdx.x 0 to that of the next; empty where that cannot be told.
    std::optional<std::int64_t> bytes;
};

/// One for each of the entry's traced stores and atomics. It is a hint: branches and loops are not followed.
[[nodiscard]] std::vector<StoreStride> store_strides(const Survey& survey, std::span<const std::byte> parameters);

}  // namespace gridlens::gpu
