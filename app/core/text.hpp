#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/dim3.hpp"

namespace gridlens {

/// "5,120".
[[nodiscard]] std::string with_commas(std::uint64_t number);

/// "1 block", "5,120 threads". The plural is `noun` with an s.
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);

/// "850 ns", "20.1 µs", "0.62 ms" style, in the unit that suits.
[[nodiscard]] std::string duration_text(double nanoseconds);
/// "37.7 MB", in powers of 1,000 as rates are.
[[nodiscard]] std::string bytes_text(double bytes);
/// "906 million", "1.2 billion", "4,096".
[[nodiscard]] std::string amount_text(double amount);
/// "0.25", "3.1", "128": to two figures, or whole.
[[nodiscard]] std::string ratio_text(double ratio);

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
[[nodiscard]] constexpr std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// Reads "5", "5,4" or "5x4x2". Throws an Error whose subject is `what`.
[[nodiscard]] Dim3 parse_dim3(std::string_view text, const std::string& what);

/// "76 × 62", without the trailing ones.
[[nodiscard]] std::string to_string(Dim3 extent, std::string_view separator = " × ");

/// "(2, 1, 0)".
[[nodiscard]] std::string to_string(Index3 position);

/// "(2, 1)": as many coordinates as the extent has.
[[nodiscard]] std::string position_text(Index3 position, Dim3 extent);

/// Splits at any of the separators; empty parts are kept.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);

[[nodiscard]] std::string_view trim(std::string_view text);
/// Counted from 1, and trimmed; empty where the text has no such line.
[[nodiscard]] std::string_view line_of(std::string_view text, int number);
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string base64(std::string_view bytes);

/// 32 hexadecimal digits that stand for the text, the same on every platform.
[[nodiscard]] std::string digest(std::string_view text);

/// The number that is the whole of `text`, if it is one and fits T.
template <typename T>
[[nodiscard]] std::optional<T> parse_number(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// Not every standard library reads reals.
template <>
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

}  // namespace gridlens
