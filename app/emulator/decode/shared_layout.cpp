#include <algorithm>
#include <set>

#include "emulator/observer.hpp"

namespace gridlens::emulator {
namespace {

void collect_symbols(const ptx::Operand& operand, std::set<std::string_view>& names) {
    if (operand.kind == ptx::Operand::Kind::symbol) names.insert(operand.name);
    for (const ptx::Operand& item : operand.items) collect_symbols(item, names);
}

/// The shared variables that the kernel or a function that it can reach names, in their order in the PTX.
std::vector<const ptx::Variable*> used_shared_variables(const Job& job) {
    std::vector<const ptx::Variable*> variables;
    for (const ptx::Variable& variable : job.module->variables) variables.push_back(&variable);
    std::set<std::string_view> used;
    for (const ptx::Function* function : job.module->reachable_from(job.entry())) {
        for (const ptx::Variable& variable : function->variables) variables.push_back(&variable);
        for (const ptx::Statement& statement : function->body) {
            const auto* instruction = std::get_if<ptx::Instruction>(&statement);
            if (instruction == nullptr) continue;
            for (const ptx::Operand& operand : instruction->operands) collect_symbols(operand, used);
        }
    }
    std::erase_if(variables, [&](const ptx::Variable* variable) {
        return variable->space != ptx::Space::shared || !used.contains(variable->name);
    });
    return variables;
}

}  // namespace

SharedLayout shared_layout(const Job& job) {
    const std::vector<const ptx::Variable*> variables = used_shared_variables(job);
    SharedLayout layout;
    std::uint32_t dynamic_align = 16;
    for (const ptx::Variable* variable : variables) {
        if (variable->count == 0) {
            dynamic_align = std::max(dynamic_align, variable->align);
            continue;
        }
        const std::uint32_t offset = round_up(layout.bytes, variable->align);
        layout.variables.push_back({variable->name, offset, static_cast<std::uint32_t>(variable->size()), false,
                                    variable->element, variable->shape});
        layout.bytes = offset + variable->size();
    }
    const std::uint32_t dynamic_offset = round_up(layout.bytes, dynamic_align);
    for (const ptx::Variable* variable : variables) {
        if (variable->count != 0) continue;
        layout.variables.push_back(
            {variable->name, dynamic_offset, job.launch.shared_bytes, true, variable->element, variable->shape});
    }
    if (job.launch.shared_bytes > 0) layout.bytes = dynamic_offset + job.launch.shared_bytes;
    return layout;
}

}  // namespace gridlens::emulator
