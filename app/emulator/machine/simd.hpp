#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "emulator/machine/warp.hpp"

namespace gridlens::emulator {

/// Whether this processor has AVX2 and its companions. GRIDLENS_SIMD=off says no, to test the portable code.
[[nodiscard]] bool has_wide_vectors();

#ifdef __x86_64__
template <Handler Body>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] const Op* with_wide_vectors(const Op* op, Warp& warp) {
    return Body(op, warp);
}
template <typename Work>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] void work_with_wide_vectors(const Work& work) {
    work();
}
#endif

/// The handler, compiled a second time for wider vectors and chosen by the processor at hand.
template <Handler Body>
[[nodiscard]] Handler vectorised() {
#ifdef __x86_64__
    if (has_wide_vectors()) return with_wide_vectors<Body>;
#endif
    return Body;
}

/// Likewise for work that is no handler, and is done now.
template <typename Work>
void widely(const Work& work) {
#ifdef __x86_64__
    static const bool is_wide = has_wide_vectors();
    if (is_wide) return work_with_wide_vectors(work);
#endif
    work();
}

/// Moves the spare row to the active lanes of op->out[0].
extern const Handler merge_words, merge_doublewords;

template <typename T>
inline constexpr Width width_of = std::is_same_v<T, bool> ? Width::predicate
                                  : sizeof(T) == 8        ? Width::doubleword
                                                          : Width::word;

/// A register read as T; a predicate is read as bool.
template <typename T>
class Source {
public:
    Source(const Warp& warp, u32 offset) : row_(warp.row<T>(offset)) {}
    T operator[](u32 lane) const { return row_[lane]; }

private:
    const T* row_;
};

template <>
class Source<bool> {
public:
    Source(const Warp& warp, u32 offset) : lanes_(warp.predicate(offset)) {}
    bool operator[](u32 lane) const { return has_lane(lanes_, lane); }

private:
    LaneMask lanes_;
};

/// A register that holds the same in every lane.
template <typename T>
class UniformSource {
public:
    UniformSource(const Warp& warp, u32 offset) : value_(*warp.row<T>(offset)) {}
    T operator[](u32 /*lane*/) const { return value_; }

private:
    T value_;
};

/// Sets the active lanes of op->out[0] to value(lane), which is asked about all 32 and may read the same lane of it.
template <typename Value>
const Op* set_lanes(const Op* op, Warp& warp, Value value) {
    using T = decltype(value(0U));
    const bool partial = warp.resting() != 0;
    T* row = warp.row<T>(partial ? 0 : op->out[0]);
    for_all_lanes([&](u32 lane) { row[lane] = value(lane); });
    if (partial) return (sizeof(T) == 8 ? merge_doublewords : merge_words)(op, warp);
    return op + 1;
}

/// The handlers that apply a function object without state to each lane. Its signature gives the operands' types.
/// With `Fixed`, the last operand is the same in every lane.
template <typename Function, bool Fixed = false, typename Signature = decltype(&Function::operator())>
struct Lanewise;

template <typename Function, bool Fixed, typename Result, typename... Operands>
struct Lanewise<Function, Fixed, Result (Function::*)(Operands...) const> {
    static constexpr Width result_width = width_of<Result>;
    static constexpr std::array<Width, sizeof...(Operands)> operand_widths{width_of<Operands>...};

    /// For all 32 lanes at once. A predicate result is flipped by op->immediate.
    static const Op* all(const Op* op, Warp& warp) {
        if constexpr (result_width == Width::predicate) {
            warp.set_predicate(op->out[0], lanes(op, warp) ^ static_cast<LaneMask>(op->immediate));
            return op + 1;
        } else {
            return set_lanes(op, warp, bind(op, warp, std::index_sequence_for<Operands...>{}));
        }
    }

    /// For one active lane after another.
    static const Op* each(const Op* op, Warp& warp) {
        const auto value = bind(op, warp, std::index_sequence_for<Operands...>{});
        auto* row = warp.row<Result>(op->out[0]);
        for_each_lane(warp.active(), [&](u32 lane) { row[lane] = value(lane); });
        return op + 1;
    }

    /// `all` where `Applies` holds for each active lane, else General for one after another.
    template <typename Applies, typename General>
    static const Op* where(const Op* op, Warp& warp) {
        if ((warp.active() & ~Lanewise<Applies>::lanes(op, warp)) != 0) return Lanewise<General>::each(op, warp);
        return all(op, warp);
    }

    /// The lanes for which the function holds.
    static LaneMask lanes(const Op* op, const Warp& warp) {
        return lanes_where(bind(op, warp, std::index_sequence_for<Operands...>{}));
    }

private:
    template <typename T, std::size_t Index>
    using SourceAt = std::conditional_t<Fixed && Index + 1 == sizeof...(Operands), UniformSource<T>, Source<T>>;

    template <std::size_t... Index>
    static auto bind(const Op* op, const Warp& warp, std::index_sequence<Index...> /*indices*/) {
        return [](SourceAt<Operands, Index>... sources) {
            return [=](u32 lane) { return Function{}(sources[lane]...); };
        }(SourceAt<Operands, Index>(warp, op->in[Index])...);
    }
};

}  // namespace gridlens::emulator
