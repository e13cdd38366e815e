#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "data/buffer.hpp"

namespace gridlens {

enum class Fill {
    zeros,
    ones,
    iota,      ///< Scalar number i holds i; integers wrap.
    random,    ///< Floats in [0, 1); integers from 0 to 255, or to 127 where that is their most.
    picture,   ///< The sample scene.
    shuffled,  ///< Those of iota, in a random order.
};

[[nodiscard]] std::string_view name_of(Fill fill);
[[nodiscard]] std::optional<Fill> fill_named(std::string_view name);

[[nodiscard]] Buffer filled_buffer(const Layout& layout, Fill fill, std::uint64_t seed = 0);

}  // namespace gridlens
