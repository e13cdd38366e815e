#include "model/listing.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace gridlens::model {
namespace {

using Item = Listing::Item;
using Kind = ptx::Operand::Kind;
using Numbers = std::unordered_map<std::string_view, std::uint32_t>;

std::uint32_t alignment_of(std::uint64_t value) { return 1U << std::countr_zero(value | 16); }

std::uint32_t alignment_of(const Item& item, const Listing& listing, const Numbers& numbers) {
    const ptx::Instruction& instruction = *item.instruction;
    const auto of = [&](std::size_t index) {
        if (index >= instruction.operands.size()) return 1U;
        const ptx::Operand& operand = instruction.operands[index];
        if (operand.kind == Kind::reg) return listing.registers[numbers.at(operand.name)].alignment;
        return operand.kind == Kind::integer || operand.kind == Kind::symbol ? alignment_of(operand.value) : 1U;
    };
    if (is_one_of(instruction, {"mov", "cvt", "cvta"})) return of(1);
    if (is_one_of(instruction, {"add", "sub", "or", "xor", "selp"})) return std::min(of(1), of(2));
    if (instruction.opcode == "and") return std::max(of(1), of(2));
    if (instruction.opcode == "shl" && instruction.operands.back().kind == Kind::integer)
        return alignment_of(std::uint64_t{of(1)} << (instruction.operands.back().value & 31));
    if (!is_one_of(instruction, {"mul", "mad"}) || instruction.has("hi")) return 1;
    return std::min(of(1) * of(2), instruction.opcode == "mad" ? of(3) : 16);
}

bool gives_uniform(const Item& item, const Listing& listing) {
    const auto differs = [](const ptx::Operand& operand) {
        return operand.kind == Kind::special && (operand.name.starts_with("%tid") || operand.name.starts_with("%lane"));
    };
    return !is_one_of(*item.instruction, {"atom", "shfl"}) && item.instruction->space() != ptx::Space::local &&
           std::ranges::none_of(item.instruction->operands, differs) &&
           std::ranges::all_of(item.sources, [&](std::uint32_t id) { return listing.registers[id].is_uniform; });
}

/// Starts from the best that could hold of every register, and gives up what any instruction contradicts.
void learn_values(Listing& listing, const Numbers& numbers) {
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Item& item : listing.items) {
            for (const std::uint32_t id : item.results) {
                Listing::Register& known = listing.registers[id];
                const std::uint32_t alignment = known.alignment > 1 ? alignment_of(item, listing, numbers) : 1;
                const bool differs = known.is_uniform && !gives_uniform(item, listing);
                changed |= alignment < known.alignment || differs;
                known.alignment = std::min(known.alignment, alignment);
                known.is_uniform &= !differs;
            }
        }
    }
}

/// An addition takes in the product, shift or sum before it. It takes in only one, and that one then takes in none.
void fuse(Listing& listing) {
    std::vector<bool> has_fused(listing.items.size());
    for (std::size_t index = 0; index < listing.items.size(); ++index) {
        Item& item = listing.items[index];
        const ptx::Instruction& first = *item.instruction;
        if (has_fused[index] || item.results.size() != 1 || !is_one_of(first, {"mul", "shl", "add"})) continue;
        const Listing::Register& value = listing.registers[item.results[0]];
        const auto takes_it = [&](std::uint32_t reader) {
            const ptx::Instruction& sum = *listing.items[reader].instruction;
            return reader > index && !has_fused[reader] && is_one_of(sum, {"add", "sub"}) && !sum.has("rn") &&
                   is_real(sum) == is_real(first);
        };
        const bool may_repeat = first.has("wide") || first.opcode == "shl";
        const bool fits = first.opcode == "add" ? !is_real(first) && bytes_of(first) == 4 : !first.has("rn");
        if (!fits || value.writes != 1 || value.readers.empty() || (value.readers.size() > 1 && !may_repeat) ||
            !std::ranges::all_of(value.readers, takes_it)) {
            continue;
        }
        for (const std::uint32_t reader : value.readers) {
            has_fused[reader] = true;
            if (first.opcode == "mul") listing.items[reader].cost = item.cost;
        }
        item.cost = {};
    }
}

void plan_access(Item& item, const Listing& listing) {
    const ptx::Instruction& instruction = *item.instruction;
    AccessPlan& plan = item.access;
    plan.skips_l1 = std::ranges::any_of(std::array{"volatile", "cg", "cv", "relaxed", "acquire"},
                                        [&](const char* modifier) { return instruction.has(modifier); });
    plan.is_awaited =
        std::ranges::any_of(item.results, [&](std::uint32_t id) { return !listing.registers[id].readers.empty(); });
    if (!is_one_of(instruction, {"atom", "red"})) return;
    const ptx::Operand& operand = instruction.operands.back();
    plan.is_real = is_real(instruction);
    plan.is_counting =
        instruction.has("add") && !plan.is_awaited && operand.kind == Kind::integer && operand.value == 1;
    plan.is_pooled = !plan.is_real && !instruction.has("cas") && !instruction.has("exch") &&
                     (!item.base || listing.registers[*item.base].is_uniform);
}

Item item_for(const ptx::Instruction& instruction, Item item, Numbers& numbers) {
    const auto number = [&](std::string_view name) { return numbers.emplace(name, numbers.size()).first->second; };
    item.instruction = &instruction;
    item.cost = cost_of(instruction);
    for (const std::string_view name : instruction.sources()) item.sources.push_back(number(name));
    for (const std::string_view name : instruction.results()) item.results.push_back(number(name));
    for (const ptx::Operand& operand : instruction.operands) {
        if (operand.kind != Kind::address || operand.items.empty()) continue;
        item.address = &operand;
        if (operand.items[0].kind == Kind::reg) item.base = number(operand.items[0].name);
    }
    return item;
}

}  // namespace

Listing::Listing(const ptx::Function& function) {
    Numbers numbers, labels;
    std::vector<std::string_view> table_targets;
    Item next;
    for (const ptx::Statement& statement : function.body) {
        if (const auto* label = std::get_if<ptx::Label>(&statement)) labels[label->name] = items.size();
        if (const auto* table = std::get_if<ptx::BranchTargets>(&statement))
            table_targets.insert(table_targets.end(), table->labels.begin(), table->labels.end());
        if (const auto* directive = std::get_if<ptx::Directive>(&statement))
            next.forbids_unrolling |= directive->text.find("nounroll") != std::string::npos;
        if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
            next.statement = &statement - function.body.data();
            items.push_back(item_for(*instruction, std::exchange(next, {}), numbers));
        }
    }

    const auto jump_to = [&](std::string_view label) -> std::optional<std::uint32_t> {
        const auto found = labels.find(label);
        if (found == labels.end() || found->second == items.size()) return std::nullopt;
        ++items[found->second].jumps_here;
        return found->second;
    };
    for (const std::string_view label : table_targets) jump_to(label);
    registers.resize(numbers.size());
    for (std::uint32_t index = 0; index < items.size(); ++index) {
        Item& item = items[index];
        const ptx::Instruction& instruction = *item.instruction;
        if (instruction.opcode == "bra" && !instruction.operands.empty())
            item.target = jump_to(instruction.operands[0].name);
        for (const std::uint32_t id : item.sources) registers[id].readers.push_back(index);
        for (const std::uint32_t id : item.results) ++registers[id].writes;
    }
    learn_values(*this, numbers);
    fuse(*this);
    for (Item& item : items) {
        if (item.address != nullptr) plan_access(item, *this);
    }
}

}  // namespace gridlens::model
