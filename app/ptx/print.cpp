#include "ptx/print.hpp"

#include <fmt/format.h>

#include <span>

namespace gridlens::ptx {
namespace {

template <typename Items, typename Print>
std::string joined(const Items& items, Print print_item, std::string_view separator = ", ") {
    std::string text;
    for (const auto& item : items) text.append(text.empty() ? "" : separator).append(print_item(item));
    return text;
}

std::string print_all(std::span<const Operand> operands, std::string_view separator = ", ") {
    return joined(operands, [](const Operand& operand) { return print(operand); }, separator);
}

std::string declaration(const Variable& variable) {
    const bool aligned =
        variable.space != Space::reg && (variable.is_array || variable.align > type_size(variable.type));
    std::string text =
        fmt::format("{}.{} {}.{} {}", variable.is_extern ? ".extern " : "", name_of(variable.space),
                    aligned ? fmt::format(".align {} ", variable.align) : "", variable.type, variable.name);
    if (variable.is_array) text += variable.count == 0 ? "[]" : fmt::format("[{}]", variable.count);
    if (!variable.initializer.empty()) text.append(" = ").append(variable.initializer);
    return text;
}

std::string heading(const Function& function) {
    std::string text = function.is_entry ? ".visible .entry " : function.has_body ? ".func " : ".extern .func ";
    if (!function.returns.empty()) text += fmt::format("({}) ", joined(function.returns, declaration));
    text += fmt::format("{}({})", function.name, joined(function.parameters, declaration));
    for (const std::string& attribute : function.attributes) text.append(" ").append(attribute);
    return text;
}

struct StatementPrinter {
    std::string operator()(const Instruction& instruction) const { return "\t" + print(instruction); }
    std::string operator()(const Label& label) const { return label.name + ":"; }
    std::string operator()(const Directive& directive) const { return "\t" + directive.text; }
    std::string operator()(const BranchTargets& targets) const {
        return fmt::format("\t{}: .branchtargets {};", targets.name, joined(targets.labels, std::identity{}));
    }
};

}  // namespace

std::string print(const Operand& operand) {
    using enum Operand::Kind;
    const std::string offset = operand.value == 0 ? "" : fmt::format("+{}", operand.value);
    switch (operand.kind) {
        case reg:
        case special:
        case symbol: return (operand.negated ? "!" : "") + operand.name + offset;
        case integer: return std::to_string(operand.value);
        case f32: return fmt::format("0f{:08X}", static_cast<std::uint32_t>(operand.value));
        case f64: return fmt::format("0d{:016X}", static_cast<std::uint64_t>(operand.value));
        case address: return fmt::format("[{}{}]", print_all(operand.items), offset);
        case vector: return fmt::format("{{{}}}", print_all(operand.items));
        case list: return fmt::format("({})", print_all(operand.items));
        case pair: return print_all(operand.items, "|");
        case sink: break;
    }
    return "_";
}

std::string print(const Instruction& instruction) {
    return fmt::format("{}{}{}{};", instruction.guard ? fmt::format("@{} ", print(*instruction.guard)) : "",
                       instruction.mnemonic(), instruction.operands.empty() ? "" : " ",
                       print_all(instruction.operands));
}

std::string print(const Module& module) {
    std::string text = fmt::format(".version {}\n.target {}\n.address_size 64\n\n", module.version, module.target);
    // Initialisers and calls may name a function that is defined further down.
    for (const Function& function : module.functions) {
        if (!function.is_entry) text += heading(function) + ";\n";
    }
    for (const Variable& variable : module.variables) text += declaration(variable) + ";\n";
    for (const Function& function : module.functions) {
        if (!function.has_body) continue;
        text += fmt::format("\n{}\n{{\n", heading(function));
        for (const Registers& registers : function.registers) {
            text += fmt::format("\t.reg .{} {}{};\n", registers.type, registers.name,
                                registers.count ? fmt::format("<{}>", *registers.count) : "");
        }
        for (const Variable& variable : function.variables) text += fmt::format("\t{};\n", declaration(variable));
        for (const Statement& statement : function.body) text += std::visit(StatementPrinter{}, statement) + '\n';
        text += "}\n";
    }
    return text;
}

}  // namespace gridlens::ptx
