#include "ptx/index_arithmetic.hpp"

#include <algorithm>
#include <cstring>

namespace gridlens::ptx {
namespace {

Stepped operator+(const Stepped& x, const Stepped& y) {
    const auto sum = [](auto a, auto b) { return a && b ? std::optional(*a + *b) : std::nullopt; };
    return {sum(x.first, y.first), sum(x.step, y.step)};
}

Stepped operator*(const Stepped& x, const Stepped& y) {
    const auto product = [](auto a, auto b) {
        return a == 0U || b == 0U ? std::optional<std::uint64_t>(0) : a && b ? std::optional(*a * *b) : std::nullopt;
    };
    return {product(x.first, y.first), x.step == 0U   ? product(x.first, y.step)
                                       : y.step == 0U ? product(x.step, y.first)
                                                      : std::nullopt};
}

constexpr Stepped uniform{std::nullopt, 0};

Stepped constant(std::uint64_t number) { return {number, 0}; }

}  // namespace

void IndexArithmetic::execute(const Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    if (operands.size() > 1 && operands[0].kind == Operand::Kind::reg)
        registers_[operands[0].name] = result_of(instruction);
}

Stepped IndexArithmetic::of(const Operand& operand) const {
    switch (operand.kind) {
        case Operand::Kind::integer: return constant(operand.value);
        case Operand::Kind::address: return of(operand.items.at(0)) + constant(operand.value);
        case Operand::Kind::special:
            return operand.name == "%tid.x" || operand.name == "%laneid" ? Stepped{0, 1} : uniform;
        case Operand::Kind::reg: return registers_.contains(operand.name) ? registers_.at(operand.name) : Stepped{};
        default: return uniform;
    }
}

Stepped IndexArithmetic::result_of(const Instruction& instruction) const {
    const std::string& opcode = instruction.opcode;
    const auto sources = std::span(instruction.operands).subspan(1);
    const Stepped a = of(sources[0]), b = sources.size() > 1 ? of(sources[1]) : Stepped{};
    if (opcode == "ld" && instruction.space() == Space::param) return parameter(instruction);
    if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") return a;
    if (opcode == "add") return a + b;
    if (opcode == "sub") return a + b * constant(UINT64_MAX);
    if (opcode == "mul" && !instruction.has("hi")) return a * b;
    if (opcode == "mad" && !instruction.has("hi")) return a * b + of(sources.back());
    if (opcode == "shl" && b.first < 64U && b.first) return a * constant(std::uint64_t{1} << *b.first);
    return std::ranges::all_of(sources, [&](const Operand& source) { return of(source).step == 0U; }) ? uniform
                                                                                                      : Stepped{};
}

Stepped IndexArithmetic::parameter(const Instruction& load) const {
    const Operand& address = load.operands[1];
    const auto found = std::ranges::find(entry_.parameters, address.items.at(0).name, &Variable::name);
    if (found == entry_.parameters.end()) return {};
    const std::uint64_t at = offsets_[found - entry_.parameters.begin()] + address.value;
    const std::size_t size = type_size(load.modifiers.back());
    std::uint64_t number = 0;
    if (size > sizeof number || at >= parameters_.size() || size > parameters_.size() - at) return uniform;
    std::memcpy(&number, &parameters_[at], size);
    return constant(number);
}

}  // namespace gridlens::ptx
