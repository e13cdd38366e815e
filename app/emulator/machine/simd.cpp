#include "emulator/machine/simd.hpp"

#include "core/system.hpp"

namespace gridlens::emulator {
namespace {

template <typename T>
const Op* merge(const Op* op, Warp& warp) {
    T* __restrict row = warp.row<T>(op->out[0]);
    const T* __restrict spare = warp.row<T>(0);
    const LaneMask active = warp.active();
    for_all_lanes([&](u32 lane) {
        const T fresh = spare[lane], kept = row[lane];
        row[lane] = kept ^ ((kept ^ fresh) & -static_cast<T>(has_lane(active, lane)));
    });
    return op + 1;
}

}  // namespace

bool has_wide_vectors() {
#ifdef __x86_64__
    static const bool found = [] {
        __builtin_cpu_init();
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2") &&
               environment_variable("GRIDLENS_SIMD") != "off";
    }();
    return found;
#else
    return false;
#endif
}

const Handler merge_words = vectorised<merge<u32>>();
const Handler merge_doublewords = vectorised<merge<u64>>();

}  // namespace gridlens::emulator
