#include "gpu/probes/store_strides.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <string_view>

namespace gridlens::gpu {
namespace {

using ptx::Operand;

/// An integer in the first thread of the first block, and what the next thread's has more. Either may be unknown.
struct Value {
    std::optional<std::uint64_t> first, step;

    [[nodiscard]] Value operator+(const Value& other) const {
        const auto sum = [](auto a, auto b) { return a && b ? std::optional(*a + *b) : std::nullopt; };
        return {sum(first, other.first), sum(step, other.step)};
    }
    [[nodiscard]] Value operator*(const Value& other) const {
        const auto product = [](auto a, auto b) {
            return a == 0U || b == 0U ? std::optional<std::uint64_t>(0)
                   : a && b           ? std::optional(*a * *b)
                                      : std::nullopt;
        };
        return {product(first, other.first), step == 0U         ? product(first, other.step)
                                             : other.step == 0U ? product(step, other.first)
                                                                : std::nullopt};
    }
};

constexpr Value uniform{std::nullopt, 0};

Value constant(std::uint64_t number) { return {number, 0}; }

/// Follows the entry's index arithmetic from top to bottom.
class Arithmetic {
public:
    Arithmetic(const ptx::Function& entry, std::span<const std::byte> parameters)
        : entry_(entry), offsets_(ptx::parameter_offsets(entry)), parameters_(parameters) {}

    void execute(const ptx::Instruction& instruction) {
        const std::vector<Operand>& operands = instruction.operands;
        if (operands.size() > 1 && operands[0].kind == Operand::Kind::reg)
            registers_[operands[0].name] = result_of(instruction);
    }

    [[nodiscard]] Value of(const Operand& operand) const {
        switch (operand.kind) {
            case Operand::Kind::integer: return constant(operand.value);
            case Operand::Kind::address: return of(operand.items.at(0)) + constant(operand.value);
            case Operand::Kind::special:
                return operand.name == "%tid.x" || operand.name == "%laneid" ? Value{0, 1} : uniform;
            case Operand::Kind::reg: return registers_.contains(operand.name) ? registers_.at(operand.name) : Value{};
            default: return uniform;
        }
    }

private:
    [[nodiscard]] Value result_of(const ptx::Instruction& instruction) const {
        const std::string& opcode = instruction.opcode;
        const auto sources = std::span(instruction.operands).subspan(1);
        const Value a = of(sources[0]), b = sources.size() > 1 ? of(sources[1]) : Value{};
        if (opcode == "ld" && instruction.space() == ptx::Space::param) return parameter(instruction);
        if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") return a;
        if (opcode == "add") return a + b;
        if (opcode == "sub") return a + b * constant(UINT64_MAX);
        if (opcode == "mul" && !instruction.has("hi")) return a * b;
        if (opcode == "mad" && !instruction.has("hi")) return a * b + of(sources.back());
        if (opcode == "shl" && b.first < 64U && b.first) return a * constant(std::uint64_t{1} << *b.first);
        return std::ranges::all_of(sources, [&](const Operand& source) { return of(source).step == 0U; }) ? uniform
                                                                                                          : Value{};
    }

    [[nodiscard]] Value parameter(const ptx::Instruction& load) const {
        const Operand& address = load.operands[1];
        const auto found = std::ranges::find(entry_.parameters, address.items.at(0).name, &ptx::Variable::name);
        if (found == entry_.parameters.end()) return {};
        const std::uint64_t at = offsets_[found - entry_.parameters.begin()] + address.value;
        const std::size_t size = ptx::type_size(load.modifiers.back());
        std::uint64_t number = 0;
        if (size > sizeof number || at >= parameters_.size() || size > parameters_.size() - at) return {};
        std::memcpy(&number, &parameters_[at], size);
        return constant(number);
    }

    const ptx::Function& entry_;
    std::vector<std::uint32_t> offsets_;
    std::span<const std::byte> parameters_;
    std::map<std::string_view, Value> registers_;
};

}  // namespace

std::vector<StoreStride> store_strides(const Survey& survey, std::span<const std::byte> parameters) {
    const ptx::Function& entry = survey.module.functions.front();
    Arithmetic arithmetic(entry, parameters);
    std::vector<StoreStride> strides;
    for (const ptx::Statement& statement : entry.body) {
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        if (!instruction) continue;
        const auto access = access_of(*instruction, survey.origins.front());
        if (access && access->origin && access->kind != Fault::Access::load)
            strides.push_back({*access->origin, arithmetic.of(instruction->operands[access->operand]).step});
        arithmetic.execute(*instruction);
    }
    return strides;
}

}  // namespace gridlens::gpu
