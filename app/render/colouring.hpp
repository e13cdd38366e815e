#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace gridlens {

/// What decides an element's or a thread's colour. The shaders use the same numbers.
enum class Colouring { block, thread, warp, lane, sm, time, writes, reads, value };

inline constexpr std::array<std::string_view, 9> colouring_names{"block", "thread", "warp",  "lane", "sm",
                                                                 "time",  "writes", "reads", "value"};

/// As --color-by takes it.
[[nodiscard]] constexpr std::string_view name_of(Colouring colouring) {
    return colouring_names.at(static_cast<std::size_t>(colouring));
}

[[nodiscard]] constexpr std::optional<Colouring> colouring_named(std::string_view name) {
    for (std::size_t i = 0; i < colouring_names.size(); ++i) {
        if (colouring_names[i] == name) return static_cast<Colouring>(i);
    }
    return std::nullopt;
}

}  // namespace gridlens
