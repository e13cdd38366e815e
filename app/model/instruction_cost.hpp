#pragma once

#include "model/work.hpp"
#include "ptx/module.hpp"

namespace gridlens::model {

/// Cycles from a load that L1 answers to its value's first use.
inline constexpr std::uint32_t l1_latency = 33;

/// The machine code that a PTX instruction becomes, taken by itself.
struct InstructionCost {
    Pipes pipes;
    std::uint32_t latency = 0;  ///< In cycles.
};

[[nodiscard]] InstructionCost cost_of(const ptx::Instruction& instruction);

/// Floating-point additions and multiplications for each lane; a fused one counts as two.
[[nodiscard]] std::uint32_t flops_of(const ptx::Instruction& instruction);

[[nodiscard]] bool is_one_of(const ptx::Instruction& instruction, std::initializer_list<std::string_view> opcodes);
/// Whether any of its types is floating-point.
[[nodiscard]] bool is_real(const ptx::Instruction& instruction);
/// The bytes of its first type.
[[nodiscard]] std::uint32_t bytes_of(const ptx::Instruction& instruction);

}  // namespace gridlens::model
