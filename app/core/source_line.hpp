#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

// A line of the user's code is one int. In the source itself it is the line's number; in a header it is negative, and
// also holds a number for the header. 0 is no line.
namespace gridlens {

inline constexpr int header_line_bits = 18;
inline constexpr int most_headers = (1 << (31 - header_line_bits)) - 1;

/// From 1 up. It follows from the name, so that two compiles of one source agree.
[[nodiscard]] constexpr int header_number(std::string_view name) {
    std::uint32_t hash = 0;
    for (const char letter : name) hash = hash * 131 + static_cast<unsigned char>(letter);
    return static_cast<int>(hash % most_headers) + 1;
}

[[nodiscard]] constexpr int header_line(int header, int number) {
    return -(header << header_line_bits | std::clamp(number, 0, (1 << header_line_bits) - 1));
}

/// 0 for the source itself.
[[nodiscard]] constexpr int header_of(int line) {
    return line < 0 ? static_cast<int>(-std::int64_t{line} >> header_line_bits) : 0;
}

[[nodiscard]] constexpr int number_in_file(int line) {
    return line < 0 ? static_cast<int>(-std::int64_t{line} % (1 << header_line_bits)) : line;
}

/// "line 3", "line 3 of tiles.cuh".
[[nodiscard]] inline std::string line_words(int line, std::string_view header = "a header") {
    return "line " + std::to_string(number_in_file(line)) + (line < 0 ? " of " + std::string(header) : "");
}

}  // namespace gridlens
