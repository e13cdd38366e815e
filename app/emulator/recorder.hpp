#pragma once

#include "emulator/machine/block.hpp"

namespace gridlens::emulator {

/// Makes a capture's thread, warp and block records from the blocks that a launch ran.
///
/// All that a thread record holds follows from two masks for each warp and the place of each block. Only those are
/// kept, and the records are written out when something reads them.
class Recorder {
public:
    /// With `placed`, blocks come with their placement.
    Recorder(const Launch& launch, const model::Timing& timing, bool placed);

    /// Safe to call from several threads, for different blocks.
    void record(const Block& block);
    /// Places the blocks that were not placed before they ran. One that never ran has only idle threads.
    void finish(model::Placer& placer, Capture& capture, const Progress& progress);

private:
    Launch launch_;
    model::Timing timing_;
    bool placed_;
    Bytes masks_, slots_, warps_, blocks_;
};

}  // namespace gridlens::emulator
