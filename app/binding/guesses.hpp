#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/fill.hpp"
#include "ptx/signature.hpp"
#include "ptx/usage.hpp"

// What a parameter is likely to mean, from its name, its type and how the kernel uses it.
namespace gridlens {

enum class Role {
    other,
    width,
    height,
    depth,
    side,   ///< Of a square or a cube.
    count,  ///< Of all elements.
    channels,
    pitch,  ///< A row's bytes.
    inner,  ///< The k of an m × k by k × n product.
};

/// One for each parameter. A lone `n` is a count in a 1D kernel and a side in a 2D one.
[[nodiscard]] std::vector<Role> roles_of(const std::vector<ptx::Parameter>& parameters, int rank);

/// Whether the kernel seems to want data in this buffer.
[[nodiscard]] bool is_input(const ptx::Parameter& pointer, const ptx::Usage& usage);

/// 1, 3 or 4 where a buffer of scalars is named as grey or as colours.
[[nodiscard]] std::optional<std::uint32_t> channels_by_name(const ptx::Parameter& pointer);

[[nodiscard]] bool converts_to_grey(std::string_view kernel_name);

/// What the kernel's addresses show, as 3 for in[3 * i + c]; empty where they show nothing.
[[nodiscard]] std::optional<std::uint32_t> channels_as_used(const ptx::Parameter& pointer, const ptx::Usage& usage,
                                                            std::string_view kernel_name);

/// A value for a scalar that is no size.
[[nodiscard]] std::string likely_value(const ptx::Parameter& scalar);

/// A size that is no multiple of the usual blocks, for a kernel that gives no hint.
[[nodiscard]] Dim3 likely_extent(int rank, bool square);
[[nodiscard]] Dim3 likely_block(const ptx::Function& entry, int rank, bool has_buffers);

/// The smallest grid with a thread for each element, or each few, along the axes that the kernel uses.
[[nodiscard]] Dim3 fitted_grid(Dim3 extent, Dim3 block, int rank, Dim3 per_thread = {});

}  // namespace gridlens
