#include "ptx/origins.hpp"

#include <algorithm>
#include <utility>

namespace gridlens::ptx {
namespace {

/// Whether a register in the first place is written, not read.
bool has_result(const Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    if (opcode == "bar" || opcode == "barrier") return instruction.has("red");
    if (opcode == "call") return instruction.operands[0].kind == Operand::Kind::list;
    return opcode != "brx" && opcode != "nanosleep" && instruction.operands[0].kind != Operand::Kind::address;
}

}  // namespace

Origins::Origins(const Module& module, const Function& function) {
    for (const auto* list : {&module.variables, &function.parameters, &function.variables}) {
        for (const Variable& variable : *list) variables_[variable.name] = &variable;
    }
    for (const Variable& parameter : function.parameters) {
        if (parameter.space == Space::reg) registers_[parameter.name] = {Value::Kind::number};
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const Statement& statement : function.body) {
            const auto* instruction = std::get_if<Instruction>(&statement);
            if (!instruction || instruction->operands.empty() || !has_result(*instruction)) continue;
            changed |= assign(instruction->operands[0], result_of(*instruction, function));
        }
    }
}

std::optional<Origin> Origins::of(const Operand& operand) const {
    const Value value = value_of(operand);
    if (value.kind != Value::Kind::address && value.kind != Value::Kind::parameter) return std::nullopt;
    return value.origin;
}

Origins::Value Origins::value_of(const Operand& operand) const {
    if (operand.kind == Operand::Kind::address) return value_of(operand.items[0]);
    if (operand.kind == Operand::Kind::reg) {
        const auto found = registers_.find(operand.name);
        return found == registers_.end() ? Value{} : found->second;
    }
    const auto found = variables_.find(operand.name);
    if (found == variables_.end() || found->second->space == Space::param) return {Value::Kind::number};
    return {Value::Kind::address, {found->second}};
}

Origins::Value Origins::result_of(const Instruction& instruction, const Function& function) const {
    using enum Value::Kind;
    const std::string& opcode = instruction.opcode;
    const std::vector<Operand>& operands = instruction.operands;
    if (operands.size() < 2) return {number};
    const auto source = [&](std::size_t i) { return i < operands.size() ? value_of(operands[i]) : Value{mixed}; };

    if (opcode == "ld" && function.is_entry && !operands[1].items.empty() && operands[0].kind == Operand::Kind::reg) {
        const auto found = std::ranges::find(function.parameters, operands[1].items[0].name, &Variable::name);
        const bool wide = instruction.has("u64") || instruction.has("b64");
        if (found != function.parameters.end() && wide) return {parameter, {&*found, operands[1].value}};
    }
    if (opcode == "ld" || opcode == "atom" || opcode == "call" || opcode == "setp") return {number};
    if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") {
        Value value = source(1);
        if (opcode == "cvta" && value.kind == parameter) value.kind = address;
        return value;
    }
    if (opcode == "add" || opcode == "or" || opcode == "and" || opcode == "xor") return sum(source(1), source(2));
    if (opcode == "selp") return either(source(1), source(2));

    // Anything else done to an address, such as subtracting it, gives a number that could lead to another variable.
    const std::size_t base = opcode == "mad" ? 3 : opcode == "sub" ? 1 : 0;
    for (std::size_t i = 1; i < operands.size(); ++i) {
        const Value::Kind kind = source(i).kind;
        if (i != base && kind != number && kind != parameter) return {kind == unset ? unset : mixed};
    }
    return base == 0 ? Value{number} : source(base);
}

Origins::Value Origins::sum(Value a, Value b) {
    using enum Value::Kind;
    if (a.kind > b.kind) std::swap(a, b);
    if (a.kind == unset) return a;
    if (a.kind != b.kind || a.kind == number) return b;
    return {a.kind == parameter ? number : mixed};
}

Origins::Value Origins::either(Value a, Value b) {
    using enum Value::Kind;
    if (a.kind > b.kind) std::swap(a, b);
    if (a.kind == unset || a == b) return b;
    return {b.kind <= parameter ? number : mixed};
}

bool Origins::assign(const Operand& target, Value value) {
    bool changed = false;
    for (const Operand& part : target.items) {
        changed |= assign(part, value.kind == Value::Kind::address ? Value{Value::Kind::mixed} : value);
    }
    if (target.kind != Operand::Kind::reg) return changed;
    Value& held = registers_[target.name];
    const Value joined = either(held, value);
    return std::exchange(held, joined) != joined;
}

}  // namespace gridlens::ptx
