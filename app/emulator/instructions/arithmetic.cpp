#include "emulator/instructions/arithmetic.hpp"

#include "emulator/instructions/quick_fma.hpp"
#include "emulator/instructions/reals.hpp"
#include "emulator/instructions/rounding.hpp"

// Singles that the processor cannot round as asked go through doubles. These hold any product exactly, and a quotient
// or a root so closely that it equals a single only if it is exact.
namespace gridlens::emulator {
namespace {

constexpr auto two_moderate = [](f64 x, f64 y) { return is_moderate(x) && is_moderate(y); };
constexpr auto three_moderate = [](f64 x, f64 y, f64 z) { return two_moderate(x, y) && is_moderate(z); };

/// .ftz also flushes a result that reaches the least normal number only by being rounded as a subnormal. Rounding at
/// twice the scale, which keeps the full precision, tells.
f32 unless_tiny(f32 result, f32 doubled) {
    return std::abs(doubled) < 2 * std::numeric_limits<f32>::min() ? std::copysign(0.0F, result) : canonical(result);
}

/// The NaN is made from bits: clang holds any two to be alike, and would drop a choice between a root and a NaN.
f32 root_of(f32 x) {
    const u32 none = x >= 0 ? 0 : 0x7fff'ffff;
    return std::bit_cast<f32>((std::bit_cast<u32>(std::sqrt(x)) & ~(none << 31)) | none);
}
f64 root_of(f64 x) { return std::sqrt(x); }

}  // namespace

Reg Arithmetic::narrowed(Reg wide) const {
    if (!flushes) return b.map_fixed([](f64 x, Rounding way) { return canonical(to_single(x, way)); }, wide, mode());
    if (is_nearest())
        return b.map([](f64 x) { return unless_tiny(static_cast<f32>(x), static_cast<f32>(2 * x)); }, wide);
    const auto narrow = [](f64 x, Rounding way) { return unless_tiny(to_single(x, way), to_single(2 * x, way)); };
    return b.map_fixed(narrow, wide, mode());
}

Reg Arithmetic::sum(Reg x, Reg y) const {
    if (is_nearest())
        return by_precision(type,
                            [&]<typename T>(T) { return b.map([](T p, T q) { return canonical(p + q); }, x, y); });
    if (!is_single())
        return b.map_fixed([](f64 p, f64 q, Rounding way) { return directed_sum(p, q, way); }, x, y, mode());
    return narrowed(b.map_fixed([](f32 p, f32 q, Rounding way) { return sum_for_narrowing(p, q, way); }, x, y, mode()));
}

Reg Arithmetic::difference(Reg x, Reg y) const {
    if (is_nearest())
        return by_precision(type,
                            [&]<typename T>(T) { return b.map([](T p, T q) { return canonical(p - q); }, x, y); });
    return sum(x,
               by_precision(type, [&]<typename T>(T) { return b.map([](T q) { return std::isnan(q) ? q : -q; }, y); }));
}

Reg Arithmetic::product(Reg x, Reg y) const {
    if (is_nearest() && flushes) return b.map([](f32 p, f32 q) { return unless_tiny(p * q, 2 * p * q); }, x, y);
    if (is_nearest())
        return by_precision(type,
                            [&]<typename T>(T) { return b.map([](T p, T q) { return canonical(p * q); }, x, y); });
    if (is_single()) return narrowed(b.map([](f32 p, f32 q) { return f64{p} * q; }, x, y));
    return b.map_where([](f64 p, f64 q, Rounding) { return two_moderate(p, q); },
                       [](f64 p, f64 q, Rounding way) { return directed(moderate_product(p, q), way); },
                       [](f64 p, f64 q, Rounding way) { return general_fma(p, q, std::copysign(0.0, p * q), way); }, x,
                       y, mode());
}

Reg Arithmetic::fused(Reg x, Reg y, Reg z) const {
    if (type.is_small_real()) {
        const auto fuse = [](f64 p, f64 q, f64 r, Rounding way) { return sum_for_narrowing(p * q, r, way); };
        return b.each(fuse, x, y, z, mode());
    }
    if (const Handler quick = is_nearest() && !flushes ? quick_fma(type.width()) : nullptr)
        return b.compute(quick, type.width(), {x, y, z});
    if (is_single()) {
        const auto fuse = [](f32 p, f32 q, f32 r, Rounding way) { return sum_for_narrowing(f64{p} * q, r, way); };
        return narrowed(b.map_fixed(fuse, x, y, z, mode()));
    }
    if (is_nearest()) {
        return b.map_where(
            three_moderate, [](f64 p, f64 q, f64 r) { return moderate_fma(p, q, r); },
            [](f64 p, f64 q, f64 r) { return general_fma(p, q, r, Rounding::nearest); }, x, y, z);
    }
    return b.map_where([](f64 p, f64 q, f64 r, Rounding) { return three_moderate(p, q, r); },
                       [](f64 p, f64 q, f64 r, Rounding way) { return moderate_directed_fma(p, q, r, way); },
                       [](f64 p, f64 q, f64 r, Rounding way) { return general_fma(p, q, r, way); }, x, y, z, mode());
}

Reg Arithmetic::directed_ratio(Reg nearest, Reg whole, Reg divisor) const {
    return b.map_where([](f64, f64 p, f64 q, Rounding) { return two_moderate(p, q); },
                       [](f64 n, f64 p, f64 q, Rounding way) { return moderate_directed_ratio(n, p, q, way); },
                       [](f64 n, f64 p, f64 q, Rounding way) { return general_directed_ratio(n, p, q, way); }, nearest,
                       whole, divisor, mode());
}

Reg Arithmetic::quotient(Reg x, Reg y) const {
    if (is_nearest() && flushes) return b.map([](f32 p, f32 q) { return unless_tiny(p / q, 2 * p / q); }, x, y);
    if (!is_nearest() && is_single()) return narrowed(b.map([](f32 p, f32 q) { return f64{p} / q; }, x, y));
    const Reg nearest =
        by_precision(type, [&]<typename T>(T) { return b.map([](T p, T q) { return canonical(p / q); }, x, y); });
    return is_nearest() ? nearest : directed_ratio(nearest, x, y);
}

Reg Arithmetic::root(Reg x) const {
    if (!is_nearest() && is_single()) return narrowed(b.map([](f32 p) { return std::sqrt(f64{p}); }, x));
    const Reg nearest = by_precision(type, [&]<typename T>(T) { return b.map([](T p) { return root_of(p); }, x); });
    return is_nearest() ? nearest : directed_ratio(nearest, x, nearest);
}

}  // namespace gridlens::emulator
