#pragma once

#include <map>

#include "core/error.hpp"
#include "emulator/decode/draft.hpp"
#include "emulator/decode/type.hpp"
#include "emulator/machine/simd.hpp"

namespace gridlens::emulator {

/// Sets op->out[0] to op->immediate.
[[nodiscard]] Handler fill_handler(Width width);

/// Appends ops to a Draft. On the way it moves to the preamble what is the same in every block of the grid, computes
/// that only once, and sees through copies.
class Builder {
public:
    explicit Builder(Draft& draft) : draft_(draft) {}

    [[nodiscard]] Reg fresh(Width width, RegInfo::Life life = RegInfo::Life::result);
    [[nodiscard]] Width width(Reg reg) const { return draft_.registers[reg.id].width; }
    [[nodiscard]] bool is_invariant(Reg reg) const { return draft_.registers[reg.id].life == RegInfo::Life::invariant; }
    [[nodiscard]] bool is_uniform(Reg reg) const { return draft_.registers[source_of(reg).id].uniform; }
    /// The register that is known to hold the same value, and was set earlier.
    [[nodiscard]] Reg source_of(Reg reg) const;

    /// A row that starts as zeros, in which one op keeps what it learns from block to block.
    [[nodiscard]] Reg memo();
    [[nodiscard]] Reg constant(Width width, u64 value);
    [[nodiscard]] Reg word(u32 value) { return constant(Width::word, value); }

    /// `function` of each lane's operands, in vector code. It must be harmless for any values.
    template <typename Function, typename... Regs>
    [[nodiscard]] Reg map(Function /*function*/, Regs... operands) {
        using Apply = Lanewise<Function>;
        return compute(vectorised<Apply::all>(), Apply::result_width, checked(Apply::operand_widths, {operands...}));
    }
    /// Likewise, where the last operand is a constant, which is then read only once.
    template <typename Function, typename... Regs>
    [[nodiscard]] Reg map_fixed(Function /*function*/, Regs... operands) {
        using Apply = Lanewise<Function, true>;
        require(is_uniform(std::array{operands...}.back()));
        return compute(vectorised<Apply::all>(), Apply::result_width, checked(Apply::operand_widths, {operands...}));
    }
    /// Likewise, where it often is one. Only AVX2 can shift each lane of a vector by a count of its own.
    template <typename Function, typename... Regs>
    [[nodiscard]] Reg map_shift(Function function, Regs... operands) {
        return is_uniform(std::array{operands...}.back()) ? map_fixed(function, operands...)
                                                          : map(function, operands...);
    }
    /// `quick` in vector code where it `applies` to all active lanes, else `general`, which must agree with it.
    template <typename Applies, typename Quick, typename General, typename... Regs>
    [[nodiscard]] Reg map_where(Applies /*applies*/, Quick /*quick*/, General /*general*/, Regs... operands) {
        using Apply = Lanewise<Quick>;
        return compute(vectorised<Apply::template where<Applies, General>>(), Apply::result_width,
                       checked(Apply::operand_widths, {operands...}));
    }
    /// Like `map` for a test, which is negated on request.
    template <typename Function, typename... Regs>
    [[nodiscard]] Reg test(bool negated, Function /*function*/, Regs... operands) {
        using Apply = Lanewise<Function>;
        return compute(vectorised<Apply::all>(), Width::predicate, checked(Apply::operand_widths, {operands...}),
                       negated ? all_lanes : 0);
    }
    /// `function` of each active lane's operands in turn: for what is rare, or would not vectorise.
    template <typename Function, typename... Regs>
    [[nodiscard]] Reg each(Function /*function*/, Regs... operands) {
        using Apply = Lanewise<Function>;
        return compute(Apply::each, Apply::result_width, checked(Apply::operand_widths, {operands...}));
    }

    using Operands = std::array<Reg, 5>;
    /// An op whose result follows from its operands and its warp's place in the block, and from nothing else.
    [[nodiscard]] Reg compute(Handler handler, Width width, Operands operands, s64 immediate = 0);
    /// Any other op. Its `in` and `out` hold virtual registers.
    void effect(Op op);
    /// An effect with one result.
    [[nodiscard]] Reg effect(Op op, Width width);
    void assign(Reg target, Reg value);

    /// The ops that follow belong to this instruction.
    void at(int line, u32 site);

    void begin_routine(u32 function);
    [[nodiscard]] u32 new_block();
    /// Goes on in `block`, which the current one falls into unless it has ended.
    void begin(u32 block);
    void jump(u32 block);
    /// Ends the current block with `op`.
    void end(BasicBlock::End end, const Op& op, std::vector<u32> successors = {});
    /// The op last added to the current block; for filling in later through `op_at`.
    struct Place {
        u32 block;
        std::size_t step;
    };
    [[nodiscard]] Place last_place() const { return {block_, draft_.routines.back().blocks[block_].steps.size() - 1}; }
    [[nodiscard]] Op& op_at(Place place) { return draft_.routines.back().blocks[place.block].steps[place.step].op; }

private:
    [[nodiscard]] Operands checked(std::span<const Width> widths, Operands operands) const;
    [[nodiscard]] BasicBlock& block() { return draft_.routines.back().blocks[block_]; }
    void append(Op op, bool pure);
    void forget_copies(Reg changed);
    void continue_in(u32 block);

    Draft& draft_;
    u32 block_ = 0, next_position_ = 0;
    int line_ = 0;
    u32 site_ = 0;
    std::vector<std::pair<Reg, Reg>> copies_;  ///< Each first holds the same as its second, in this block so far.
    std::map<std::array<u64, 7>, Reg> invariants_;
};

}  // namespace gridlens::emulator
