#pragma once

#include "emulator/machine/block.hpp"

namespace gridlens::emulator {

/// Makes a capture's thread, warp and block records from the blocks that a launch ran.
///
/// All that a thread record holds follows from two masks for each warp and the place of each block. Only those are
/// kept, and the records are written out when something reads them.
class Recorder {
public:
    explicit Recorder(const Launch& launch);

    /// Safe to call from several threads, for different blocks.
    void record(const Block& block);
    [[nodiscard]] std::span<const model::BlockTimes> times() const { return times_; }
    /// Places the blocks that were not placed before they ran. One that never ran has only idle threads.
    void place_rest(model::Placer& placer, const model::Timing& timing, const model::Surroundings& surroundings,
                    const Progress& progress);
    /// For the Placer to call.
    void end(BlockNumber block, u64 end_ns);
    void finish(Capture& capture);

private:
    [[nodiscard]] std::span<WarpRecord> warps_of(u32 block);
    void start(u32 block, const model::Placement& placement);

    Launch launch_;
    u64 duration_ns_ = 0;
    u32 placed_ = 0;  ///< Blocks that came with their placement; they are the first.
    /// Until a block has ended, its warps' ends are the cycles of their chains.
    Bytes masks_, slots_, warps_, blocks_;
    std::vector<model::BlockTimes> times_;
};

}  // namespace gridlens::emulator
