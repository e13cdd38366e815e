#include "emulator/decode/scope.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "emulator/machine/region.hpp"

namespace gridlens::emulator {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;

[[noreturn]] void undeclared(const std::string& name) { throw Error(fmt::format("'{}' is not declared", name)); }

const Op* local_address(const Op* op, Warp& warp) {
    const u32 address = warp.frame().local_base + op->immediate;
    return set_lanes(op, warp, [=](u32 /*lane*/) { return address; });
}

}  // namespace

Reg Unit::argument_word(std::size_t index) {
    while (argument_words.size() <= index) argument_words.push_back(builder.fresh(Width::word, RegInfo::Life::fixed));
    return argument_words[index];
}

FunctionScope::FunctionScope(Unit& owner, const ptx::Function& source, Routine& routine)
    : unit(owner),
      function(source),
      origins(*owner.job.module, source),
      carry_(owner.builder.fresh(Width::word, RegInfo::Life::variable)) {
    for (const ptx::Statement& statement : function.body) {
        if (const auto* label = std::get_if<ptx::Label>(&statement)) labels_[label->name] = 0;
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        if (instruction == nullptr) continue;
        for (const ptx::Operand& operand : instruction->operands) {
            note_uses(operand, &operand == instruction->operands.data());
            if (operand.kind == Kind::symbol) address_taken_.insert(operand.name);
        }
    }

    for (const ptx::Registers& registers : function.registers) declarations_.emplace(registers.name, registers);
    for (const auto* list : {&function.parameters, &function.returns}) {
        for (const ptx::Variable& variable : *list) {
            if (variable.space == Space::reg) declarations_.emplace(variable.name, ptx::Registers{variable.type});
        }
    }

    const auto add_to_frame = [&](const ptx::Variable& variable) {
        const u64 offset = round_up<u64>(routine.local_bytes, std::max(variable.align, 4U));
        if (offset + variable.size() > most_local_bytes) {
            throw Error(fmt::format("A thread of {} needs {} bytes of local memory; it can have at most {}.",
                                    unit.job.kernel.name, offset + variable.size(), most_local_bytes));
        }
        symbols_[variable.name] = {Space::local, offset, variable.size()};
        routine.local_bytes = offset + round_up<u64>(variable.size(), 4);
        routine.local_align = std::max(routine.local_align, variable.align);
    };
    const auto add_words = [&](const ptx::Variable& variable) {
        std::vector<Reg>& words = words_[variable.name];
        for (u64 at = 0; at < variable.size(); at += 4) {
            words.push_back(unit.builder.fresh(Width::word, RegInfo::Life::variable));
        }
    };
    const std::vector<u32> offsets = ptx::parameter_offsets(function);
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        const ptx::Variable& parameter = function.parameters[i];
        if (function.is_entry) {
            symbols_[parameter.name] = {Space::param, window::param + offsets[i], parameter.size()};
        } else if (address_taken_.contains(parameter.name)) {
            add_to_frame(parameter);
        } else if (parameter.space != Space::reg) {
            add_words(parameter);
        }
    }
    for (const ptx::Variable& result : function.returns) {
        if (result.space != Space::reg) add_words(result);
    }
    for (const ptx::Variable& variable : function.variables) {
        if (variable.space == Space::local) add_to_frame(variable);
        if (variable.space == Space::param) add_words(variable);
    }
}

void FunctionScope::note_uses(const ptx::Operand& operand, bool written) {
    // A first operand that is only read counts as written too, which merely costs an optimisation.
    if (operand.kind == Kind::reg && written) ++writes_[operand.name];
    if (operand.kind == Kind::reg && !written) read_.insert(operand.name);
    for (const ptx::Operand& item : operand.items) note_uses(item, written && operand.kind != Kind::address);
}

Width FunctionScope::width_of_register(const std::string& name) const {
    // Any of its last digits may be the number within a range such as %r<40>.
    for (std::size_t length = name.size(); length > 0; --length) {
        const std::optional<u32> number = parse_number<u32>(std::string_view(name).substr(length));
        if (length < name.size() && !number) break;
        const auto [first, last] = declarations_.equal_range(name.substr(0, length));
        for (const auto& [stem, registers] : std::ranges::subrange(first, last)) {
            if (number ? *number >= registers.count.value_or(0) : registers.count.has_value()) continue;
            const std::optional<Type> type = type_named(registers.type);
            if (!type) throw Error(fmt::format("it has no .{} registers", registers.type));
            return type->width();
        }
    }
    undeclared(name);
}

Reg FunctionScope::reg(const std::string& name) {
    Reg& reg = registers_[name];
    if (reg == Reg{}) reg = unit.builder.fresh(width_of_register(name), RegInfo::Life::variable);
    return reg;
}

void FunctionScope::assign(const std::string& name, Reg value) {
    Builder& builder = unit.builder;
    value = builder.source_of(value);
    const bool is_another_name = builder.is_invariant(value) && writes_[name] == 1 && !registers_.contains(name) &&
                                 builder.width(value) == width_of_register(name);
    if (is_another_name) {
        registers_[name] = value;
    } else {
        builder.assign(reg(name), value);
    }
}

FunctionScope::Symbol FunctionScope::symbol(const std::string& name) const {
    if (const auto own = symbols_.find(name); own != symbols_.end()) return own->second;
    for (const SharedVariable& variable : unit.program.shared.variables) {
        if (variable.name == name)
            return {Space::shared, Block::reserved_shared_bytes + variable.offset, variable.size};
    }
    for (const Allocation& allocation : unit.job.allocations) {
        if (allocation.symbol != name) continue;
        return {allocation.constant ? Space::constant : Space::global, allocation.address, allocation.contents.size()};
    }
    const ptx::Module& module = *unit.job.module;
    const ptx::Function* named = module.find(name);
    if (named == nullptr) undeclared(name);
    return {Space::generic, address_space::function_address(named - module.functions.data())};
}

Reg FunctionScope::address_of(const Symbol& symbol) {
    Builder& builder = unit.builder;
    if (symbol.space == Space::shared) return builder.word(symbol.address);
    if (symbol.space != Space::local) return builder.constant(Width::doubleword, symbol.address);
    const s64 address = first_local_address + static_cast<s64>(symbol.address);
    if (function.is_entry) return builder.word(address);
    return builder.effect({.run = vectorised<local_address>(), .immediate = address}, Width::word);
}

u32 FunctionScope::label(const std::string& name) {
    const auto found = labels_.find(name);
    if (found == labels_.end()) undeclared(name);
    if (found->second == 0) found->second = unit.builder.new_block();
    return found->second;
}

const ptx::BranchTargets& FunctionScope::branch_targets(const std::string& name) const {
    for (const ptx::Statement& statement : function.body) {
        const auto* targets = std::get_if<ptx::BranchTargets>(&statement);
        if (targets != nullptr && targets->name == name && !targets->labels.empty()) return *targets;
    }
    undeclared(name);
}

const std::vector<Reg>* FunctionScope::words_of(const std::string& name) const {
    const auto found = words_.find(name);
    return found == words_.end() ? nullptr : &found->second;
}

}  // namespace gridlens::emulator
