#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ptx/parameter.hpp"

// The sizes that PyTorch, Numba and CuPy pass with an array. They follow from its data.
namespace gridlens {

/// A buffer's sizes along so many axes, the slowest first. Channels are an axis.
[[nodiscard]] std::vector<std::uint32_t> sizes_along(const Layout& layout, std::size_t axes);

/// Fills in the parameter's ArrayFields, for an array with no gaps.
void store_array_fields(const ptx::Parameter& parameter, const Layout& buffer, std::span<std::byte> parameters);

}  // namespace gridlens
