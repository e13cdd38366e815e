#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace gridlens {

/// Gives the zero-terminated string at a device address, or "(bad pointer)".
using StringReader = std::function<std::string(std::uint64_t address)>;

struct PrintfNeeds {
    std::size_t argument_bytes = 0;  ///< How much of vprintf's argument block the format reads.
    int arguments = 0;               ///< What a device printf returns.
    bool has_string = false;         ///< It has a %s.
};

[[nodiscard]] PrintfNeeds printf_needs(std::string_view format);

/// Formats one device printf call. `arguments` is vprintf's block: each value at its natural alignment. Values past
/// its end read as zero; %n and unknown conversions are printed as they stand.
[[nodiscard]] std::string format_printf(std::string_view format, std::span<const std::byte> arguments,
                                        const StringReader& read_string);

}  // namespace gridlens
