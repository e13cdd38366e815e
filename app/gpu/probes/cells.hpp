#pragma once

#include <cstdint>

#include "data/layout.hpp"
#include "gpu/probes/tables.hpp"

namespace gridlens::gpu {

/// The bytes of one element that lie together.
[[nodiscard]] GRIDLENS_HOST_DEVICE constexpr std::uint32_t run_bytes(const Layout& layout) {
    return size_of(layout.scalar) * (layout.planar ? 1 : layout.channels);
}

/// Joins the cells of one element.
[[nodiscard]] GRIDLENS_HOST_DEVICE constexpr Writer writer_of(const Layout& layout, const Cell* cells,
                                                              std::uint32_t cell_shift, std::uint64_t element) {
    const std::uint32_t run = run_bytes(layout) >> cell_shift, planes = layout.planar ? layout.channels : 1;
    Writer writer;
    for (std::uint32_t plane = 0; plane < planes; ++plane) {
        const Cell* first = cells + (plane * layout.elements() + element) * run;
        for (std::uint32_t i = 0; i < run; ++i) writer = joined(writer, first[i].writer());
    }
    return writer;
}

}  // namespace gridlens::gpu
