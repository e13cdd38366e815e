#include "emulator/instructions/quick_fma.hpp"

#include "emulator/instructions/reals.hpp"

namespace gridlens::emulator {
namespace {

#ifdef __FP_FAST_FMA
constexpr bool always_fuses = true;
#else
constexpr bool always_fuses = false;
#endif

template <typename T>
struct Fused {
    T operator()(T x, T y, T z) const { return canonical(std::fma(x, y, z)); }
};

}  // namespace

Handler quick_fma(Width width) {
    // Without the instruction, std::fma is slow, and not exact in every library.
    if (!always_fuses && !has_wide_vectors()) return nullptr;
    return width == Width::word ? vectorised<Lanewise<Fused<f32>>::all>() : vectorised<Lanewise<Fused<f64>>::all>();
}

}  // namespace gridlens::emulator
