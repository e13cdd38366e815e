#pragma once

#include <optional>
#include <vector>

#include "model/instruction_cost.hpp"

namespace gridlens::model {

/// How the assembler treats one load, store or atomic.
struct AccessPlan {
    /// Neighbouring words of shared memory go as one wide access: this many for the first of them, 0 for the others.
    std::uint8_t joined = 1;
    std::uint8_t round = 0;    ///< Loads of one round are in flight together, and a warp waits once for all that miss.
    bool is_pooled = false;    ///< An integer atomic whose lanes are known to share an address; the warp sends one.
    bool is_counting = false;  ///< It only adds 1, which shared memory does for all lanes of a word at once.
    bool is_real = false;      ///< A floating-point atomic.
    bool is_awaited = true;    ///< Something reads its result.
    bool skips_l1 = false;
};

/// A function's instructions, with what ptxas will make of them as far as their neighbours tell.
struct Listing {
    struct Item {
        const ptx::Instruction* instruction = nullptr;
        std::uint32_t statement = 0;                  ///< In Function::body.
        std::vector<std::uint32_t> sources, results;  ///< Registers, numbered from 0.
        std::uint32_t jumps_here = 0;
        std::optional<std::uint32_t> target;  ///< Of a branch, among the items.
        bool forbids_unrolling = false;       ///< The loop that starts here.
        InstructionCost cost;
        AccessPlan access;

        /// Of an access: the register in its address, if any, and the operand.
        std::optional<std::uint32_t> base;
        const ptx::Operand* address = nullptr;
    };

    struct Register {
        std::vector<std::uint32_t> readers;  ///< Items.
        std::uint32_t writes = 0;
        std::uint32_t alignment = 16;  ///< A power of two that divides it, up to this.
        bool is_uniform = true;        ///< The same in all lanes.
    };

    explicit Listing(const ptx::Function& function);

    std::vector<Item> items;
    std::vector<Register> registers;
};

}  // namespace gridlens::model
