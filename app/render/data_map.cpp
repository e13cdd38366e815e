#include "render/data_map.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/global_index.hpp"

namespace gridlens::render {

DataMap::DataMap(const Launch& of, const CapturedBuffer& buffer, std::uint32_t wanted_slice)
    : launch(of), extent(buffer.layout.extent), rule(buffer.writes.rule), wrapped(extent.rank() == 1) {
    const Dim3 reach = rule == IndexRule::per_axis ? reach_of(launch) : Dim3{};
    slices = extent.z > 1 ? std::max(extent.z, reach.z) : 1;
    slice = std::min(wanted_slice, slices - 1);
    if (rule == IndexRule::linear && slice + 1 < slices) rule = IndexRule::none;  // The overhang follows the last.

    const std::int64_t threads = rule == IndexRule::linear ? launch.threads() : 0;
    if (wrapped) {
        // A whole number of warps to a row, and the same whatever the launch.
        const std::int64_t cells = std::max<std::int64_t>({extent.x, reach.x, threads});
        const auto wide = std::bit_ceil(static_cast<std::uint32_t>(std::sqrt(extent.x * 1.2)));
        const std::int64_t columns = std::min<std::int64_t>(std::max(wide, warp_size), cells);
        data = {std::min<std::int64_t>(columns, extent.x), ceil_div<std::int64_t>(extent.x, columns)};
        size = {columns, ceil_div(cells, columns)};
    } else {
        data = {extent.x, extent.y};
        const std::int64_t rows = ceil_div<std::int64_t>(threads, extent.x) - std::int64_t{slice} * extent.y;
        size = {std::max(extent.x, reach.x), std::max<std::int64_t>({extent.y, reach.y, rows})};
    }
}

std::optional<Index3> DataMap::position_at(Cell cell) const {
    if (cell.x < 0 || cell.y < 0 || cell.x >= size.x || cell.y >= size.y) return std::nullopt;
    if (wrapped) return Index3{static_cast<std::uint32_t>(cell.y * size.x + cell.x)};
    return Index3{static_cast<std::uint32_t>(cell.x), static_cast<std::uint32_t>(cell.y), slice};
}

std::optional<ElementNumber> DataMap::element_at(Cell cell) const {
    const std::optional<Index3> at = position_at(cell);
    return at && inside(*at, extent) ? std::optional(ElementNumber{extent.linear(*at)}) : std::nullopt;
}

std::optional<ThreadNumber> DataMap::overhang_at(Cell cell) const {
    const std::optional<Index3> at = position_at(cell);
    if (!at || inside(*at, extent)) return std::nullopt;
    if (rule == IndexRule::linear && extent.linear(*at) < launch.threads()) return ThreadNumber{extent.linear(*at)};
    if (rule != IndexRule::per_axis || !inside(*at, reach_of(launch))) return std::nullopt;
    return thread_over(launch, *at);
}

Cell DataMap::cell_of(std::int64_t element) const {
    const std::int64_t columns = wrapped ? size.x : data.x, rows = data.y * extent.z;
    const std::int64_t column = (element % columns + columns) % columns;
    const std::int64_t row = std::clamp<std::int64_t>(element / columns - (element % columns < 0), -2, rows + 1);
    return {column, row < 0 ? row : row >= rows ? row - rows + data.y : row % data.y};
}

bool DataMap::in_slice(std::int64_t element) const {
    return std::clamp<std::int64_t>(element / (std::int64_t{extent.x} * extent.y), 0, extent.z - 1) == slice;
}

std::optional<Cell> DataMap::cell_of(ThreadNumber thread) const {
    const std::int64_t number = thread.value;
    if (rule == IndexRule::linear) {
        const std::int64_t row = number / size.x - slice * data.y;
        return row < 0 ? std::nullopt : std::optional(Cell{number % size.x, row});
    }
    const Index3 at = global_idx(launch, thread);
    if (rule == IndexRule::none || at.z != slice || (wrapped && at.y > 0)) return std::nullopt;
    return wrapped ? Cell{at.x % size.x, at.x / size.x} : Cell{at.x, at.y};
}

Cell DataMap::block_cells() const {
    const std::int64_t threads = launch.threads_per_block();
    if (!wrapped && rule != IndexRule::linear) return {launch.block.x, launch.block.y};
    return {std::min(threads, size.x), std::max<std::int64_t>(threads / size.x, 1)};
}

Cell DataMap::fitted_size() const { return {std::min(size.x, 4 * data.x + 32), std::min(size.y, 4 * data.y + 32)}; }

}  // namespace gridlens::render
