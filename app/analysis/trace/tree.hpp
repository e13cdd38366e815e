#pragma once

#include "analysis/trace/journey.hpp"

namespace gridlens::analysis {

/// The cells that a block computes from each other, as rows: the tree of a reduction or a scan.
struct Tree {
    struct Arrow {
        std::uint32_t from = 0, to = 0;  ///< A column of the row above, and one of this row.
    };
    /// The writes of one phase. A write that needs another of the same phase goes to a further row.
    struct Row {
        std::size_t phase = 0;
        int line = 0;                               ///< Of its first write; 0 for the row of what a buffer began with.
        std::vector<std::optional<Number>> values;  ///< By column, once it is over.
        std::vector<bool> written;
        std::vector<Arrow> arrows;
        std::vector<LaneMask> writers;  ///< By warp.
    };

    std::vector<Spot> columns;
    std::vector<Row> rows;  ///< None where no cell is computed from another.
    bool cut_short = false;
};

[[nodiscard]] Tree tree_of(const BlockTrace& trace);

}  // namespace gridlens::analysis
