#pragma once

#include <functional>

#include "emulator/machine/block.hpp"

namespace gridlens::emulator {

struct GridOptions : ObserveOptions {
    /// Gives each worker its observer; the program must have been decoded for that.
    std::function<Observer&(u32 worker)> observer_for;
    /// Hears of each block that ends or is abandoned, on its worker's thread.
    std::function<void(const Block& block)> on_block_end;
    /// Gives each worker its meter; the program must have been decoded for that.
    std::vector<Meter>* meters = nullptr;
    /// Places each block before it runs, and learns its demand. Blocks then run on one worker.
    model::Placer* placer = nullptr;
    bool is_patient = false;  ///< As in Job; it needs meters.
};

struct GridResult {
    u64 blocks_done = 0;
    std::vector<Fault> faults;
    Printout printout;
};

/// Blocks that an SM holds; at least 1.
[[nodiscard]] u32 resident_blocks(const Job& job, const Device& device);

/// Runs the blocks of a launch on all cores, until they are done or none has finished for the job's time limit.
/// Throws Cancelled when asked to stop.
[[nodiscard]] GridResult run_grid(Machine& machine, const Device& device, const GridOptions& options,
                                  Progress& progress);

}  // namespace gridlens::emulator
