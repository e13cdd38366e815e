#pragma once

#include <atomic>
#include <vector>

#include "emulator/machine/lanes.hpp"

namespace gridlens::emulator {

/// Who wrote each part of one buffer. Safe to use from any thread.
///
/// It keeps a Writer for each cell: a piece so small that every store covers whole cells and every cell lies in one
/// element. That makes collisions exact to the byte. A cell names the last thread to store, else the lowest atomic one.
class WriterMap {
public:
    WriterMap(const Layout& layout, u32 smallest_store);

    /// Notes a store or an atomic of `size` bytes a lane. `in_runs` promises that all lanes take part, and that those
    /// of each run follow one another in memory.
    void note(const Row<u32>& offsets, LaneMask lanes, u32 size, ThreadNumber lane_zero, bool atomic, bool in_runs);

    /// A Writer for each element.
    [[nodiscard]] Bytes finish();

private:
    class TileLock;

    Layout layout_;
    u32 cell_shift_;
    Bytes cells_;
    std::vector<std::atomic<u8>> tiles_;
    std::atomic<bool> saw_atomic_ = false;
};

}  // namespace gridlens::emulator
