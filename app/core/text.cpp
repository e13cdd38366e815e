#include "core/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <array>
#include <cctype>
#include <cmath>

#include "core/error.hpp"

namespace gridlens {

std::string with_commas(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string duration_text(double nanoseconds) {
    if (nanoseconds < 999.5) return fmt::format("{:.0f} ns", nanoseconds);
    if (nanoseconds < 999.5e3) return fmt::format("{:.3g} µs", nanoseconds / 1e3);
    if (nanoseconds < 999.5e6) return fmt::format("{:.3g} ms", nanoseconds / 1e6);
    return fmt::format("{:.2f} s", nanoseconds / 1e9);
}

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

std::string ratio_text(double ratio) {
    if (ratio >= 9.95) return with_commas(std::llround(ratio));
    return ratio >= 0.995 ? fmt::format("{:.1f}", ratio) : fmt::format("{:.2g}", ratio);
}

std::string bytes_text(double bytes) {
    constexpr std::array units{"bytes", "kB", "MB", "GB", "TB"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
    return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string amount_text(double amount) {
    if (amount < 1e6) return with_commas(std::llround(amount));
    return amount < 999.5e6 ? fmt::format("{:.3g} million", amount / 1e6) : ratio_text(amount / 1e9) + " billion";
}

std::string position_text(Index3 position, Dim3 extent) {
    switch (extent.rank()) {
        case 1: return fmt::to_string(position.x);
        case 2: return fmt::format("({}, {})", position.x, position.y);
        default: return to_string(position);
    }
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (;;) {
        const std::size_t end = text.find_first_of(separators);
        parts.push_back(text.substr(0, end));
        if (end == std::string_view::npos) return parts;
        text.remove_prefix(end + 1);
    }
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blank);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    text.reserve(bytes.size() / 3 * 4 + 4);
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view three = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < three.size(); ++i) bits |= static_cast<std::uint8_t>(three[i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= three.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

std::string_view line_of(std::string_view text, int number) {
    const std::vector<std::string_view> lines = split(text, "\n");
    return number > 0 && number <= std::ssize(lines) ? trim(lines[number - 1]) : "";
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string digest(std::string_view text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

template <>
std::optional<double> parse_number(std::string_view text) {
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace gridlens
