#pragma once

#include <initializer_list>

#include "emulator/decode/scope.hpp"

namespace gridlens::emulator {

/// One PTX instruction on its way to ops. Anything here throws an Error, which need not name the instruction, where it
/// makes no sense or has a form that the emulator lacks.
class Lowering {
public:
    Lowering(FunctionScope& function, const ptx::Instruction& source);

    // Modifiers. Each must be taken by the end, so that none is silently ignored.
    bool take(std::string_view modifier);
    /// The position in `choices` of the one that is there.
    std::optional<std::size_t> take_one(std::initializer_list<std::string_view> choices);
    /// Likewise, where there must be one.
    std::size_t choose(std::initializer_list<std::string_view> choices);
    /// .rn, .rz, .rm or .rp; to nearest without any.
    Rounding take_rounding();
    [[nodiscard]] Type type(std::size_t index = 0) const;
    void finish() const;
    [[noreturn]] static void refuse() { throw Error(""); }

    // Operands.
    [[nodiscard]] std::size_t operand_count() const { return instruction.operands.size(); }
    [[nodiscard]] const ptx::Operand& operand(std::size_t index) const;
    /// The value in a register of the type's width, with whatever lies above a narrow one.
    [[nodiscard]] Reg bits(const ptx::Operand& source, Type type);
    /// Likewise, with a narrow integer extended.
    [[nodiscard]] Reg read(const ptx::Operand& source, Type type) { return extend(bits(source, type), type); }
    [[nodiscard]] Reg in(std::size_t index, Type type) { return read(operand(index), type); }
    /// The register in the instruction's guard, whether or not that negates it.
    [[nodiscard]] Reg guard() { return resize(scope.reg(instruction.guard->name), Width::predicate); }
    /// A register wider than the type gets the value extended.
    void write(const ptx::Operand& target, Reg value, Type type);
    void out(Reg value, Type type) { write(operand(0), value, type); }

    /// Calls `half` for the low and the high element of a packed type, or once for another, and joins what it gives.
    /// Meanwhile packed operands read as that element.
    template <typename Half>
    [[nodiscard]] Reg by_element(Type type, Half half) {
        const Reg low = half();
        if (!type.packed) return low;
        high_ = true;
        const Reg high = half();
        high_ = false;
        return pack(low, high, type.bits);
    }
    void select_high(bool high) { high_ = high; }

    // Pieces that many instructions are made of.
    [[nodiscard]] Reg extend(Reg value, Type type);
    /// Between a word and a doubleword.
    [[nodiscard]] Reg resize(Reg value, Width width, bool is_signed = false);
    /// Two values of `bits` bits each, side by side.
    [[nodiscard]] Reg pack(Reg low, Reg high, u32 bits);
    /// As a word, from bit `first` up.
    [[nodiscard]] Reg bits_from(Reg value, u32 first);
    [[nodiscard]] Reg add(Reg x, Reg y);
    [[nodiscard]] Reg select(Reg if_true, Reg if_false, Reg condition);
    enum class Logic { both, either, one };  ///< .and, .or and .xor.
    [[nodiscard]] Reg logic(Logic operation, Reg x, Reg y);
    [[nodiscard]] Reg negate(Reg predicate) { return logic(Logic::one, predicate, b.constant(Width::predicate, 1)); }

    FunctionScope& scope;
    Builder& b;
    const ptx::Instruction& instruction;

private:
    [[nodiscard]] Reg value_of(const ptx::Operand& source, Type type);

    std::vector<Type> types_;
    u64 taken_ = 0;  ///< A bit for each modifier.
    bool high_ = false;
};

}  // namespace gridlens::emulator
