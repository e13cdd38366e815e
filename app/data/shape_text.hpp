#pragma once

#include <string>

#include "data/layout.hpp"

namespace gridlens {

/// What a buffer argument must say of a layout beyond its parameter's own `element`: ":u8:rgb", or nothing.
[[nodiscard]] std::string element_options(const Layout& layout, const Layout& element);

/// "76x62:rgb".
[[nodiscard]] std::string shape_text(const Layout& layout, const Layout& element);

}  // namespace gridlens
