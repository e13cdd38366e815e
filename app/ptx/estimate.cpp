#include "ptx/estimate.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/text.hpp"
#include "ptx/launch_bounds.hpp"
#include "ptx/usage.hpp"

namespace gridlens::ptx {
namespace {

/// The statements from the first that names a register to the last that may need its value.
struct Life {
    std::size_t first = 0, last = 0;
    int writes = 0;
    bool is_constant = false;  ///< The hardware reads it from the constant bank, or has it in the instruction.
};

void each_register(const Operand& operand, const auto& visit) {
    if (operand.kind == Operand::Kind::reg) visit(operand.name);
    for (const Operand& item : operand.items) each_register(item, visit);
}

bool gives_constant(const Instruction& instruction, const std::map<std::string_view, Life>& lives) {
    if (instruction.opcode == "ld") return instruction.space() == Space::param;
    if ((instruction.opcode != "mov" && instruction.opcode != "cvta") || instruction.operands.size() != 2) return false;
    const Operand& from = instruction.operands[1];
    if (from.kind == Operand::Kind::reg) return lives.at(from.name).is_constant;
    return from.kind == Operand::Kind::special ? from.name.starts_with("%n") : from.items.empty();
}

std::map<std::string_view, Life> lives_in(const Function& function) {
    std::map<std::string_view, Life> lives;
    std::map<std::string_view, std::size_t> labels;
    for (std::size_t at = 0; at < function.body.size(); ++at) {
        if (const auto* label = std::get_if<Label>(&function.body[at])) labels[label->name] = at;
        const auto* instruction = std::get_if<Instruction>(&function.body[at]);
        if (!instruction || instruction->operands.empty()) continue;
        for (const Operand& operand : instruction->operands)
            each_register(operand,
                          [&](const std::string& name) { lives.try_emplace(name, at).first->second.last = at; });
        const Operand& target = instruction->operands.front();
        if (target.kind == Operand::Kind::reg) {
            Life& life = lives.at(target.name);
            life.is_constant = ++life.writes == 1 && gives_constant(*instruction, lives);
        }
        const auto loop = instruction->opcode == "bra" ? labels.find(target.name) : labels.end();
        if (loop == labels.end()) continue;
        // What a loop takes from before it is needed again in its next round.
        for (auto& [name, life] : lives) {
            if (life.first < loop->second && life.last >= loop->second) life.last = at;
        }
    }
    return lives;
}

/// In 32-bit registers; predicates have a file of their own.
int width_of(const Function& function, std::string_view name) {
    const Registers* declared = function.declaration_of(name);
    return !declared || declared->type == "pred" ? 0 : static_cast<int>(ceil_div(type_size(declared->type), 4U));
}

int most_alive(const Function& function) {
    std::vector<int> changes(function.body.size() + 1);
    for (const auto& [name, life] : lives_in(function)) {
        const int width = life.is_constant ? 0 : width_of(function, name);
        changes[life.first] += width;
        changes[life.last] -= width;
    }
    int alive = 0, most = 0;
    for (const int change : changes) most = std::max(most, alive += change);
    return most;
}

bool is_call(const Statement& statement) {
    const auto* instruction = std::get_if<Instruction>(&statement);
    return instruction && instruction->opcode == "call";
}

/// What the assembler holds a kernel to, so that the blocks which its directives promise fit a file of 64K registers.
std::uint32_t register_cap(const Function& entry) {
    constexpr std::uint32_t most = 255, file = 65536, unit = 8;
    std::uint32_t cap = most, blocks = 1;
    for (const std::string_view attribute : entry.attributes) {
        const auto number = parse_number<std::uint32_t>(attribute.substr(attribute.rfind(' ') + 1)).value_or(most);
        if (attribute.starts_with(".maxnreg")) cap = std::min(cap, number);
        if (attribute.starts_with(".minnctapersm")) blocks = std::max(number, 1U);
    }
    if (thread_limit(entry) != UINT32_MAX) cap = std::min(cap, file / blocks / thread_limit(entry) / unit * unit);
    return std::max(cap, unit);
}

}  // namespace

KernelResources estimate_resources(const Module& module, const Function& entry) {
    // The stack pointer, the two that the hardware keeps back, and the gaps that aligned pairs leave.
    constexpr int overhead = 6, least_with_calls = 24;
    const std::vector<const Function*> functions = module.reachable_from(entry);
    int registers = overhead + most_alive(entry);
    if (std::ranges::any_of(entry.body, is_call)) {
        int deepest = 0;
        for (const Function* function : std::span(functions).subspan(1))
            deepest = std::max(deepest, most_alive(*function));
        registers = std::max(registers + deepest, least_with_calls);
    }

    const std::set<std::string> used = usage_of(module, entry).symbols;
    std::uint64_t shared = 0;
    const auto add_shared = [&](const std::vector<Variable>& variables) {
        for (const Variable& variable : variables) {
            if (variable.space == Space::shared && variable.count > 0 && used.contains(variable.name))
                shared = round_up<std::uint64_t>(shared, variable.align) + variable.size();
        }
    };
    add_shared(module.variables);
    for (const Function* function : functions) add_shared(function->variables);
    return {std::min<std::uint32_t>(registers, register_cap(entry)),
            static_cast<std::uint32_t>(std::min<std::uint64_t>(shared, UINT32_MAX)), true};
}

}  // namespace gridlens::ptx
