#include "ptx/module.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/dim3.hpp"
#include "core/text.hpp"

namespace gridlens::ptx {

std::optional<Space> space_named(std::string_view word) {
    word = word.substr(0, word.find("::"));
    for (const Space space : {Space::reg, Space::param, Space::local, Space::shared, Space::constant, Space::global}) {
        if (word == name_of(space)) return space;
    }
    return std::nullopt;
}

std::string_view name_of(Space space) {
    constexpr std::array<std::string_view, 7> names{"reg", "param", "local", "shared", "const", "global", "generic"};
    return names[static_cast<std::size_t>(space)];
}

bool Instruction::has(std::string_view modifier) const { return std::ranges::count(modifiers, modifier) > 0; }

Space Instruction::space() const {
    for (const std::string& modifier : modifiers) {
        if (const auto named = space_named(modifier)) return *named;
    }
    return Space::generic;
}

std::uint32_t Instruction::vector_width() const { return has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1; }

std::vector<std::string_view> Instruction::types() const {
    std::vector<std::string_view> found;
    for (const std::string& modifier : modifiers) {
        if (type_size(modifier) != 0) found.emplace_back(modifier);
    }
    return found;
}

std::vector<std::string_view> Instruction::results() const {
    const bool only_reads = opcode == "bra" || opcode == "brx" || opcode == "call" || opcode == "nanosleep" ||
                            (opcode.starts_with("bar") && !has("red"));
    if (only_reads || operands.empty() || operands[0].kind == Operand::Kind::address) return {};
    std::vector<std::string_view> names;
    for (const Operand& each : operands[0].items.empty() ? std::span(operands).first(1) : operands[0].items) {
        if (each.kind == Operand::Kind::reg) names.emplace_back(each.name);
    }
    return names;
}

std::vector<std::string_view> Instruction::sources() const {
    std::vector<std::string_view> names;
    const auto collect = [&](const Operand& operand) {
        if (operand.kind == Operand::Kind::reg) names.emplace_back(operand.name);
        for (const Operand& item : operand.items) {
            if (item.kind == Operand::Kind::reg) names.emplace_back(item.name);
            for (const Operand& coordinate : item.items) {
                if (coordinate.kind == Operand::Kind::reg) names.emplace_back(coordinate.name);
            }
        }
    };
    if (guard) collect(*guard);
    std::ranges::for_each(std::span(operands).subspan(results().empty() ? 0 : 1), collect);
    return names;
}

bool Instruction::reads_clock() const {
    return std::ranges::any_of(operands, [](const Operand& operand) {
        return operand.kind == Operand::Kind::special &&
               (operand.name.starts_with("%clock") || operand.name.starts_with("%globaltimer"));
    });
}

bool Instruction::samples_texture() const {
    return (opcode == "tex" || opcode == "tld4" || opcode == "txq") && operands.size() > 1 &&
           operands[1].kind == Operand::Kind::address;
}

std::string Instruction::mnemonic() const {
    std::string text = opcode;
    for (const std::string& modifier : modifiers) text.append(".").append(modifier);
    return text;
}

std::uint64_t Variable::size() const { return count * type_size(type); }

const Function* Module::find(std::string_view name) const {
    const auto found = std::ranges::find(functions, name, &Function::name);
    return found == functions.end() ? nullptr : &*found;
}

std::string Module::header_at(int line) const {
    const auto found = headers.find(header_of(line));
    return found == headers.end() ? "" : found->second;
}

const Registers* Function::declaration_of(std::string_view wanted) const {
    for (const Registers& run : registers) {
        if (!wanted.starts_with(run.name)) continue;
        const auto number = parse_number<std::uint32_t>(wanted.substr(run.name.size()));
        if (run.count ? number && number < run.count : wanted == run.name) return &run;
    }
    return nullptr;
}

std::vector<const Function*> Module::reachable_from(const Function& entry) const {
    std::vector<const Function*> reached{&entry};
    const auto reach = [&](const std::string& name) {
        const Function* function = find(name);
        if (function && std::ranges::count(reached, function) == 0) reached.push_back(function);
    };
    for (const Variable& variable : variables) {
        for (const Relocation& relocation : variable.relocations) reach(relocation.symbol);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const Statement& statement : reached[next]->body) {
            const auto* instruction = std::get_if<Instruction>(&statement);
            if (!instruction || (instruction->opcode != "call" && instruction->opcode != "mov")) continue;
            for (const Operand& operand : instruction->operands) {
                if (operand.kind == Operand::Kind::symbol) reach(operand.name);
            }
        }
    }
    return reached;
}

std::uint32_t type_size(std::string_view type) {
    constexpr auto sizes = std::to_array<std::pair<std::string_view, std::uint32_t>>({
        {"b32", 4},   {"u32", 4},   {"s32", 4},   {"f32", 4},    {"b64", 8},    {"u64", 8},  {"s64", 8},
        {"f64", 8},   {"pred", 1},  {"b16", 2},   {"u16", 2},    {"s16", 2},    {"f16", 2},  {"bf16", 2},
        {"b8", 1},    {"u8", 1},    {"s8", 1},    {"b128", 16},  {"f16x2", 4},  {"tf32", 4}, {"bf16x2", 4},
        {"u16x2", 4}, {"s16x2", 4}, {"f32x2", 8}, {"e4m3x2", 2}, {"e5m2x2", 2},
    });
    const auto found = std::ranges::find(sizes, type, &decltype(sizes)::value_type::first);
    return found == sizes.end() ? 0 : found->second;
}

std::vector<std::uint32_t> parameter_offsets(const Function& entry) {
    std::vector<std::uint32_t> offsets;
    std::uint32_t end = 0;
    for (const Variable& parameter : entry.parameters) {
        offsets.push_back(round_up(end, parameter.align));
        end = offsets.back() + parameter.size();
    }
    offsets.push_back(end);
    return offsets;
}

}  // namespace gridlens::ptx
