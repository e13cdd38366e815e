#pragma once

#include <vector>

#include "emulator/machine/program.hpp"

// A program while it is being made: ops in basic blocks, on virtual registers.
namespace gridlens::emulator {

/// A virtual register; 0 is none.
struct Reg {
    u32 id = 0;

    bool operator==(const Reg&) const = default;
};

struct RegInfo {
    enum class Life : u8 {
        variable,   ///< Of one routine; shares its row with others whose values are not needed at the same time.
        result,     ///< Likewise, and written only by the op that made it.
        invariant,  ///< Written once, by the preamble.
        fixed,      ///< Of the whole program.
    };

    Width width = Width::word;
    Life life = Life::fixed;
    bool uniform = false;  ///< An invariant that is the same in every lane.
};

struct Step {
    Op op;
    bool pure = false;  ///< It only computes its outputs, so it can go if they are not read.
};

struct BasicBlock {
    enum class End { jump, branch, table, leave };

    std::vector<Step> steps;  ///< Except after `jump`, the last one ends the block.
    End end = End::leave;
    std::vector<u32> successors;  ///< After `branch`: where taken, then where not.
    u32 position = 0;             ///< In the PTX.
    int line = 0;                 ///< Of its last instruction.
};

struct RoutineDraft {
    u32 function = 0;                ///< In Module::functions.
    std::vector<BasicBlock> blocks;  ///< Block 0 is the entry, and nothing jumps to it.
    std::vector<u32> order;          ///< The reachable blocks, as they are laid out.
};

struct Draft {
    std::vector<RegInfo> registers{1};
    std::vector<Step> preamble;
    std::vector<RoutineDraft> routines;
};

/// Orders the blocks so that running the lowest first joins divergent lanes where their paths meet: each loop in one
/// piece with one backward edge at its end, and everything else before all that it leads to.
void order_blocks(RoutineDraft& routine);

/// Drops the ops whose results nothing reads, and turns virtual registers into offsets, few enough to stay in cache.
/// Gives the offset of each. A register that may be read before it is written starts as zero.
std::vector<u32> allocate_registers(Draft& draft, Program& program);

}  // namespace gridlens::emulator
