#pragma once

#include "emulator/decode/builder.hpp"

namespace gridlens::emulator {

/// Makes the ops of the operations that IEEE 754 rounds correctly, in any rounding. Their operands are as real_in
/// gives them.
struct Arithmetic {
    Builder& b;
    Type type;
    Rounding rounding;
    bool flushes = false;  ///< .ftz, of singles.

    [[nodiscard]] Reg sum(Reg x, Reg y) const;
    [[nodiscard]] Reg difference(Reg x, Reg y) const;
    [[nodiscard]] Reg product(Reg x, Reg y) const;
    /// x × y + z.
    [[nodiscard]] Reg fused(Reg x, Reg y, Reg z) const;
    [[nodiscard]] Reg quotient(Reg x, Reg y) const;
    [[nodiscard]] Reg root(Reg x) const;
    /// A double as a single.
    [[nodiscard]] Reg narrowed(Reg wide) const;

    /// The rounding, as an operand.
    [[nodiscard]] Reg mode() const { return b.word(static_cast<u32>(rounding)); }

private:
    [[nodiscard]] bool is_nearest() const { return rounding == Rounding::nearest; }
    [[nodiscard]] bool is_single() const { return type == types::f32; }
    [[nodiscard]] Reg directed_ratio(Reg nearest, Reg whole, Reg divisor) const;
};

}  // namespace gridlens::emulator
