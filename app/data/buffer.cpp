#include "data/buffer.hpp"

#include <algorithm>
#include <array>

#include "data/scalar_types.hpp"

namespace gridlens {
namespace {

template <typename T>
ValueRange range_of(std::span<const std::byte> bytes) {
    using Value = std::conditional_t<std::is_integral_v<T> || sizeof(T) == 4, T, double>;
    constexpr Value most = std::numeric_limits<Value>::max(), least = std::numeric_limits<Value>::lowest();
    // Separate lanes, so that the compiler can use vector minima without reordering the floats.
    constexpr std::size_t lanes = 32;
    std::array<Value, lanes> low, high;
    low.fill(most);
    high.fill(least);
    const auto take = [&](std::size_t first, std::size_t lane) {
        auto value = static_cast<Value>(load_as<T>(bytes.data() + (first + lane) * sizeof(T)));
        if constexpr (!std::is_integral_v<T>) value += value * 0;  // Infinities become NaN, which compares false.
        low[lane] = value < low[lane] ? value : low[lane];
        high[lane] = value > high[lane] ? value : high[lane];
    };
    const std::size_t count = bytes.size() / sizeof(T);
    std::size_t first = 0;
    for (; first + lanes <= count; first += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) take(first, lane);
    }
    for (std::size_t lane = 0; first + lane < count; ++lane) take(first, lane);
    const ValueRange range{static_cast<double>(std::ranges::min(low)), static_cast<double>(std::ranges::max(high))};
    return range.low <= range.high ? range : ValueRange{};
}

}  // namespace

ValueRange value_range(BufferView buffer) {
    return visit_scalar(buffer.layout.scalar, [&]<typename T>(T) { return range_of<T>(buffer.bytes); });
}

}  // namespace gridlens
