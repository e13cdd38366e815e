#include "data/fill.hpp"

#include <algorithm>
#include <array>

#include "data/picture.hpp"
#include "data/scalar_types.hpp"

namespace gridlens {
namespace {

constexpr std::array<std::string_view, 6> names{"zeros", "ones", "iota", "random", "picture", "shuffled"};

/// Spelt out, because the standard library's distributions differ between its makers and a seed must not.
std::uint64_t scrambled(std::uint64_t bits) {
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

template <typename T>
void fill_scalars(std::span<T> scalars, Fill fill, std::uint64_t seed) {
    const auto count = static_cast<std::int64_t>(scalars.size());
    if (fill == Fill::ones) std::ranges::fill(scalars, static_cast<T>(1.0));
    if (fill == Fill::iota || fill == Fill::shuffled) {
        // Only conversions from 32 bits vectorise.
        const auto small = static_cast<std::int32_t>(std::min<std::int64_t>(count, INT32_MAX));
        for (std::int32_t i = 0; i < small; ++i) scalars[i] = static_cast<T>(i);
        for (std::int64_t i = small; i < count; ++i) scalars[i] = static_cast<T>(i);
    }
    const std::uint64_t stream = scrambled(seed + 1);
    for (std::int64_t i = 1; fill == Fill::shuffled && i < count; ++i)
        std::swap(scalars[i], scalars[scrambled(stream + i) % (i + 1)]);
    if (fill != Fill::random) return;
    for (std::int64_t i = 0; i < count; ++i) {
        const std::uint64_t bits = scrambled(stream + i);
        if constexpr (std::is_integral_v<T>) {
            scalars[i] = static_cast<T>(bits & 255 & std::numeric_limits<T>::max());
        } else {
            constexpr int digits = sizeof(T) > 2 ? 24 : 8;  // Few enough that none rounds up to 1.
            scalars[i] = static_cast<T>(static_cast<double>(bits >> (64 - digits)) / (1 << digits));
        }
    }
}

}  // namespace

std::string_view name_of(Fill fill) { return names[static_cast<std::size_t>(fill)]; }

std::optional<Fill> fill_named(std::string_view name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Fill>(found - names.begin());
}

Buffer filled_buffer(const Layout& layout, Fill fill, std::uint64_t seed) {
    Buffer buffer(layout);
    if (fill == Fill::picture) paint_sample(buffer);
    visit_scalar(layout.scalar, [&]<typename T>(T) { fill_scalars(buffer.bytes.span<T>(), fill, seed); });
    return buffer;
}

}  // namespace gridlens
