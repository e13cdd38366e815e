#pragma once

#include <map>
#include <unordered_map>

#include "analysis/trace/trace.hpp"

namespace gridlens::analysis {

/// Follows each thread's values from its reads, through its registers, calls and own memory. What decides an address or
/// a branch is no source, and a value that is shuffled in from another lane has none.
class ValueFlow {
public:
    using Row = std::array<Sources, warp_size>;

    ValueFlow(const ptx::Module& module, std::uint32_t warps, std::vector<Blend>& blends)
        : module_(module), warps_(warps), blends_(blends) {}

    void reached(const emulator::WarpStep& step, const emulator::Position& position);
    /// Goes on through the step's instruction, which is returned; null if that is not in the warp's straight run.
    const ptx::Instruction* pass(const emulator::WarpStep& step);
    /// Of what the warp's last instruction computed or stored.
    [[nodiscard]] const Row& latest(std::uint32_t warp) const { return warps_[warp].latest; }
    /// That instruction has loaded a value with these sources for the lane.
    void loaded(std::uint32_t warp, std::uint32_t lane, Sources sources);
    void local_access(const emulator::WarpStep& step, Fault::Access kind, std::uint32_t size,
                      const std::uint32_t* offsets);

    [[nodiscard]] Sources blend(Sources first, Sources second);

private:
    /// An instruction, on numbered slots in place of registers and parameters.
    struct Move {
        const ptx::Instruction* instruction = nullptr;
        std::vector<std::uint32_t> from, to;
    };
    struct Slot {
        LaneMask sourced = 0;
        Row row{};
    };
    struct Warp {
        std::vector<Slot> slots;
        const std::vector<Move>* moves = nullptr;
        const Move* last = nullptr;
        std::uint64_t first_site = 0;
        std::uint32_t first = 0, next = 0, left = 0;  ///< Statements of the straight run, and its instructions to come.
        LaneMask lanes = 0;
        Row latest{};
    };

    [[nodiscard]] const std::vector<Move>& moves_of(std::uint32_t function);
    void advance(Warp& warp, std::uint64_t end);

    const ptx::Module& module_;
    std::vector<Warp> warps_;
    std::vector<Blend>& blends_;
    std::map<std::uint32_t, std::vector<Move>> moves_;  ///< By function and statement.
    std::uint32_t slots_ = 0;
    std::unordered_map<std::uint64_t, Sources> local_words_;  ///< By thread and word.
};

}  // namespace gridlens::analysis
