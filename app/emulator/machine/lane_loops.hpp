#pragma once

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#include "emulator/machine/lanes.hpp"

// The loops over all 32 lanes, each in the form that the platform's compiler makes vector code of.
// A lane's turn may read what it writes, but nothing that another lane's writes.
namespace gridlens::emulator {

#ifdef __wasm_simd128__

template <typename Visit>
[[gnu::always_inline]] inline void for_all_lanes(Visit visit) {
    // Left to itself clang unrolls first, and then cannot vectorise. One vector at a time needs no spilled registers.
#pragma clang loop unroll(full)
    for (u32 first = 0; first < warp_size; first += 4) {
#pragma clang loop vectorize(assume_safety) vectorize_width(4) interleave_count(1) unroll(disable)
        for (u32 i = 0; i < 4; ++i) [[clang::always_inline]]
            visit(first + i);
    }
}

template <typename Test>
[[nodiscard, gnu::always_inline]] inline LaneMask lanes_where(Test test) {
    Row<u32> truths;
    for_all_lanes([&](u32 lane) { truths[lane] = -static_cast<u32>(test(lane)); });
    const auto eight = [&](u32 lane) {
        return wasm_i16x8_narrow_i32x4(wasm_v128_load(&truths[lane]), wasm_v128_load(&truths[lane + 4]));
    };
    const auto sixteen = [&](u32 lane) {
        return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(eight(lane), eight(lane + 8)));
    };
    return sixteen(0) | sixteen(16) << 16;
}

#else

template <typename Visit>
[[gnu::always_inline]] inline void for_all_lanes(Visit visit) {
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 4
    for (u32 lane = 0; lane < warp_size; ++lane) visit(lane);
}

template <typename Test>
[[nodiscard]] LaneMask lanes_where(Test test) {
    LaneMask lanes = 0;
#pragma GCC unroll 4
    for (u32 lane = 0; lane < warp_size; ++lane) lanes |= lane_bit[lane] & -static_cast<u32>(test(lane));
    return lanes;
}

#endif

}  // namespace gridlens::emulator
