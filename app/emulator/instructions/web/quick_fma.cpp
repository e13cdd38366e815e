#include "emulator/instructions/quick_fma.hpp"

#include <wasm_simd128.h>

#include "emulator/instructions/reals.hpp"
#include "emulator/instructions/rounding.hpp"

// A product of floats is exact as a double, so x × y + z is rounded once to a double and once more to a float. That is
// wrong only where the first rounding lands midway between two floats.
namespace gridlens::emulator {
namespace {

[[gnu::noinline]] const Op* fuse_carefully(const Op* op, Warp& warp) {
    auto fuse = [](f32 x, f32 y, f32 z) { return canonical(static_cast<f32>(to_odd(moderate_sum(f64{x} * y, z)))); };
    return Lanewise<decltype(fuse)>::all(op, warp);
}

const Op* fuse_singles(const Op* op, Warp& warp) {
    const f32 *x = warp.row<f32>(op->in[0]), *y = warp.row<f32>(op->in[1]), *z = warp.row<f32>(op->in[2]);
    const auto two = [&](u32 lane) {
        const auto wide = [&](const f32* row) {
            return wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(row + lane));
        };
        return wasm_f64x2_add(wasm_f64x2_mul(wide(x), wide(y)), wide(z));
    };
    Row<f32> results;
    // Of all lanes: the digits that the floats drop, which are INT32_MIN midway; and twice the floats' bits, less one.
    v128_t least_dropped = wasm_i32x4_splat(0), least = wasm_i32x4_splat(-1), nans = wasm_i32x4_splat(0);
#pragma clang loop unroll(full)
    for (u32 lane = 0; lane < warp_size; lane += 4) {
        const v128_t low = two(lane), high = two(lane + 2);
        const v128_t four =
            wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(low), wasm_f32x4_demote_f64x2_zero(high), 0, 2);
        wasm_v128_store(&results[lane], four);
        least_dropped = wasm_i32x4_min(least_dropped, wasm_i32x4_shl(wasm_i32x4_shuffle(low, high, 0, 2, 4, 6), 3));
        least = wasm_u32x4_min(least, wasm_i32x4_add(wasm_i32x4_add(four, four), wasm_i32x4_splat(-1)));
        nans = wasm_v128_or(nans, wasm_f32x4_ne(four, four));
    }
    // Subnormals drop more digits. A result of zero is never in doubt, since so small a sum is exact.
    const v128_t midway = wasm_i32x4_eq(least_dropped, wasm_i32x4_splat(INT32_MIN));
    const v128_t subnormal = wasm_u32x4_lt(least, wasm_i32x4_splat(1 << 24));
    if (wasm_v128_any_true(midway | subnormal | nans)) return fuse_carefully(op, warp);
    return set_lanes(op, warp, [&](u32 lane) { return results[lane]; });
}

}  // namespace

Handler quick_fma(Width width) { return width == Width::word ? fuse_singles : nullptr; }

}  // namespace gridlens::emulator
