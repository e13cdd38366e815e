#pragma once

#include <string>
#include <string_view>

namespace gridlens::fuzz {

/// A PNG with the right checksum on each whole chunk, so that a change gets past libpng's checks. A chunk named ROWS
/// holds rows that are not compressed, and becomes an IDAT of them and of enough zeros for a larger picture.
[[nodiscard]] std::string sealed_png(std::string_view png);

}  // namespace gridlens::fuzz
