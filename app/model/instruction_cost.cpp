#include "model/instruction_cost.hpp"

#include "core/dim3.hpp"
#include "ptx/tiles.hpp"

#include <algorithm>

// The counts are those of ptxas 13.0's code for an H200, and the latencies those of dependent chains on one.
namespace gridlens::model {
namespace {

using ptx::Instruction;
using ptx::Space;

constexpr std::uint32_t arithmetic_latency = 5, special_latency = 20, shared_latency = 24;

constexpr InstructionCost nothing{}, plain{{.issued = 1}, arithmetic_latency},
    on_fp32{{.issued = 1, .fp32 = 1}, arithmetic_latency}, on_fp64{{.issued = 1, .fp64 = 1}, 8},
    on_integer{{.issued = 1, .integer = 1}, arithmetic_latency},
    on_special{{.issued = 1, .special = 1}, special_latency},
    // Either pipe can add integers, and half of the FP32 lanes can multiply them.
    on_either{{.issued = 1, .fp32 = 0.5, .integer = 0.5}, arithmetic_latency},
    on_multiplier{{.issued = 1, .fp32 = 2}, arithmetic_latency};

constexpr InstructionCost times(std::uint32_t count, const InstructionCost& one) {
    InstructionCost all{{}, one.latency * count};
    all.pipes.add(one.pipes, count);
    return all;
}

InstructionCost real_cost(const Instruction& instruction) {
    const bool wide = instruction.has("f64");
    if (is_one_of(instruction, {"div", "rcp", "sqrt"}) && !instruction.has("approx") && !instruction.has("full")) {
        return wide ? InstructionCost{{.issued = 16, .integer = 2, .fp64 = 8, .special = 1}, 130}
                    : InstructionCost{{.issued = 10, .fp32 = 5, .special = instruction.opcode == "div" ? 2.0 : 1}, 57};
    }
    if (is_one_of(instruction, {"div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"})) {
        // Subnormal numbers are scaled on the way in and out.
        if (instruction.has("ftz")) return on_special;
        return {{.issued = 3, .fp32 = 2, .special = 1}, special_latency + 2 * arithmetic_latency};
    }
    if (is_one_of(instruction, {"neg", "abs"})) return nothing;  // Any operand can have these.
    if (wide) return on_fp64;
    return is_one_of(instruction, {"add", "sub", "mul", "fma", "mad"}) ? on_fp32 : on_integer;
}

InstructionCost integer_cost(const Instruction& instruction) {
    const std::uint32_t words = bytes_of(instruction) == 8 ? 2 : 1;
    if (is_one_of(instruction, {"div", "rem"})) {
        if (instruction.operands.back().kind == ptx::Operand::Kind::integer) return times(4 * words, on_either);
        return words == 2 ? InstructionCost{{.issued = 80, .fp32 = 60, .integer = 35, .special = 3}, 350}
                          : InstructionCost{{.issued = 21, .fp32 = 10, .integer = 12, .special = 3}, 135};
    }
    if (is_one_of(instruction, {"mul", "mad", "mul24", "mad24", "dp2a", "dp4a"}))
        return times(words == 2 ? 3 : 1, on_multiplier);
    if (is_one_of(instruction, {"popc", "clz", "brev", "bfind"})) return times(words, on_special);
    return times(words, is_one_of(instruction, {"add", "sub", "neg", "shl"}) ? on_either : on_integer);
}

InstructionCost conversion_cost(const Instruction& instruction) {
    if (!is_real(instruction)) return instruction.has("s64") && bytes_of(instruction) == 8 ? on_integer : nothing;
    if (instruction.has("f64")) return {{.issued = 1, .fp64 = 1, .special = 1}, special_latency};
    const bool makes_whole = std::ranges::any_of(instruction.modifiers, [](auto& word) { return word.ends_with('i'); });
    return makes_whole ? on_special : on_integer;
}

InstructionCost access_cost(const Instruction& instruction) {
    const Space space = instruction.space();
    if (space == Space::param) return instruction.opcode == "st" ? nothing : plain;
    if (is_one_of(instruction, {"st", "red"})) return {{.issued = 1}, 1};
    return {{.issued = 1}, space == Space::shared || space == Space::constant ? shared_latency : l1_latency};
}

InstructionCost tile_cost(const Instruction& instruction, const ptx::TileInstruction& tile) {
    if (tile.kind != ptx::TileInstruction::Kind::multiply) {
        const ptx::Fragment& moved = tile.fragments[0];
        const bool in_shared = instruction.space() == Space::shared;
        const std::uint32_t words = moved.per_lane() / moved.per_register();
        return {{.issued = static_cast<double>(in_shared ? ceil_div(words, 4U) : words)},
                tile.kind == ptx::TileInstruction::Kind::store ? 1
                : in_shared                                    ? shared_latency
                                                               : l1_latency};
    }
    const ptx::Fragment& factor = tile.fragments[1];
    const double slower = factor.element_bytes() == 8 ? 16 : factor.element_bytes() / 2.0;
    const double work = factor.shape.m * factor.shape.n * factor.shape.k * slower;
    return {{.issued = std::max(work / (16 * 8 * 16), 1.0), .tensor = work}, 33};
}

}  // namespace

bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
    return std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

bool is_real(const Instruction& instruction) {
    return std::ranges::any_of(instruction.types(),
                               [](std::string_view type) { return type.starts_with('f') || type.starts_with("bf"); });
}

std::uint32_t bytes_of(const Instruction& instruction) {
    const std::vector<std::string_view> types = instruction.types();
    return types.empty() ? 0 : ptx::type_size(types.front());
}

InstructionCost cost_of(const Instruction& instruction) {
    if (instruction.reads_clock()) return {{.issued = 1, .clock_reads = 1}, special_latency};
    if (is_one_of(instruction, {"mov", "cvta"})) {
        const bool reads_special =
            !instruction.operands.empty() && instruction.operands.back().kind == ptx::Operand::Kind::special;
        return reads_special ? InstructionCost{{.issued = 1}, special_latency} : nothing;
    }
    if (const auto tile = ptx::tile_instruction(instruction)) return tile_cost(instruction, *tile);
    if (instruction.samples_texture()) return {{.issued = 1}, 3 * l1_latency};
    if (is_one_of(instruction, {"ld", "ldu", "st", "atom", "red", "cp", "ldmatrix", "stmatrix"}))
        return access_cost(instruction);
    if (instruction.opcode == "barrier" && instruction.has("cluster")) return {{.issued = 1}, 100};
    if (is_one_of(instruction, {"shfl", "match", "redux"})) return {{.issued = 1, .exchanges = 1}, shared_latency};
    if (is_one_of(instruction, {"bra", "brx", "ret", "exit"})) return {{.issued = 1}, 15};
    if (is_one_of(instruction, {"bar", "barrier"}))
        return instruction.has("warp") ? plain : InstructionCost{{.issued = 1}, 25};
    if (is_one_of(instruction, {"membar", "fence"})) return {{.issued = 3}, instruction.has("cta") ? 30U : 500U};
    if (instruction.opcode == "call") return {{.issued = 4}, 30};
    if (instruction.opcode == "cvt") return conversion_cost(instruction);
    if (instruction.has("pred") && instruction.opcode != "vote") return nothing;  // A comparison can combine them.
    return is_real(instruction) ? real_cost(instruction) : integer_cost(instruction);
}

std::uint32_t flops_of(const Instruction& instruction) {
    if (const auto tile = ptx::tile_instruction(instruction);
        tile && tile->fragments.size() > 1 && is_real(instruction))
        return 2 * tile->fragments[0].per_lane() * tile->fragments[0].shape.k;
    if (!is_one_of(instruction, {"add", "sub", "mul", "fma", "mad"}) || !is_real(instruction)) return 0;
    return (is_one_of(instruction, {"fma", "mad"}) ? 2 : 1) * (instruction.types().front().ends_with("x2") ? 2 : 1);
}

}  // namespace gridlens::model
