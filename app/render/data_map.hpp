#pragma once

#include <optional>

#include "capture/capture.hpp"
#include "render/camera.hpp"

namespace gridlens::render {

/// Where the Data view puts a buffer's elements and, if the stores follow a textbook formula, the threads that
/// hang over its edge.
struct DataMap {
    DataMap(const Launch& of, const CapturedBuffer& buffer, std::uint32_t wanted_slice);

    Launch launch;
    Dim3 extent;
    IndexRule rule;
    std::uint32_t slices, slice;  ///< A slice may lie in the overhang, past the volume's last.
    bool wrapped;                 ///< A 1D buffer, in rows.
    Cell data;                    ///< The columns and rows of the buffer alone.
    Cell size;                    ///< With the overhang.

    [[nodiscard]] std::optional<ElementNumber> element_at(Cell cell) const;
    /// The thread that the formula puts on a cell that has no element.
    [[nodiscard]] std::optional<ThreadNumber> overhang_at(Cell cell) const;

    /// In whichever slice. An element outside the buffer continues the rows, up to two away.
    [[nodiscard]] Cell cell_of(std::int64_t element) const;
    [[nodiscard]] bool in_slice(std::int64_t element) const;
    /// Where the formula puts a thread; empty without a formula, or in another slice.
    [[nodiscard]] std::optional<Cell> cell_of(ThreadNumber thread) const;

    /// About how many columns and rows one block's elements take.
    [[nodiscard]] Cell block_cells() const;
    /// What to fit: the buffer and its overhang, unless that dwarfs the buffer.
    [[nodiscard]] Cell fitted_size() const;

private:
    [[nodiscard]] std::optional<Index3> position_at(Cell cell) const;
};

}  // namespace gridlens::render
