#include "core/dim3.hpp"

#include <fmt/format.h>

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens {

Dim3 parse_dim3(std::string_view text, const std::string& what) {
    const auto parts = split(text, ",xX");
    std::array<std::uint32_t, 3> sizes{1, 1, 1};
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
        const auto size = parse_number<std::uint32_t>(trim(parts[axis]));
        if (!size || axis >= sizes.size()) {
            throw Error(
                fmt::format("{}: '{}' is not one to three whole numbers below 2^32, such as 16,16 or 5x4", what, text),
                what);
        }
        sizes[axis] = *size;
    }
    return {sizes[0], sizes[1], sizes[2]};
}

std::string to_string(Dim3 extent, std::string_view separator) {
    if (extent.z != 1) return fmt::format("{1}{0}{2}{0}{3}", separator, extent.x, extent.y, extent.z);
    if (extent.y != 1) return fmt::format("{}{}{}", extent.x, separator, extent.y);
    return std::to_string(extent.x);
}

std::string to_string(Index3 position) { return fmt::format("({}, {}, {})", position.x, position.y, position.z); }

}  // namespace gridlens
