#pragma once

#include <array>
#include <string_view>

namespace gridlens::ui {

/// The themes, as --theme names them.
enum class Look { dark, light, contrast_dark, contrast_light };
inline constexpr auto look_names =
    std::to_array<std::string_view>({"dark", "light", "contrast-dark", "contrast-light"});

}  // namespace gridlens::ui
