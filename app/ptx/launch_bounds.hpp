#pragma once

#include <cstdint>
#include <optional>

#include "core/dim3.hpp"
#include "ptx/module.hpp"

namespace gridlens::ptx {

/// The most threads that the kernel's __launch_bounds__ allow a block; UINT32_MAX without any.
[[nodiscard]] std::uint32_t thread_limit(const Function& entry);

/// The one block size that the kernel accepts, if it names one.
[[nodiscard]] std::optional<Dim3> required_block(const Function& entry);

/// The size of its clusters, if it names one.
[[nodiscard]] std::optional<Dim3> required_cluster(const Function& entry);

/// Throws an Error if the block breaks its bounds.
void check_launch_bounds(const Function& entry, Dim3 block);

}  // namespace gridlens::ptx
