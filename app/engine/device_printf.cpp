#include "engine/device_printf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "core/conventions.hpp"
#include "core/dim3.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

/// A run of plain text, or one conversion.
struct Piece {
    std::string_view text;  ///< As written.
    std::string_view flags, width, precision, length;
    bool has_precision = false;
    char conversion = 0;  ///< 0 for plain text.

    [[nodiscard]] bool is_real() const { return std::strchr("eEfFgGaA", conversion) != nullptr; }
    [[nodiscard]] std::size_t value_size() const {
        const bool wide = conversion != 'c' && length.find_first_of("lzjt") != std::string_view::npos &&
                          (length != "l" || platform::long_bytes == 8);
        return is_real() || wide || conversion == 's' || conversion == 'p' ? 8 : 4;
    }
};

Piece next_piece(std::string_view& format) {
    const std::string_view whole = format;
    const auto take = [&](std::size_t size) {
        const std::string_view taken = format.substr(0, size);
        format.remove_prefix(taken.size());
        return taken;
    };
    const auto take_any = [&](std::string_view letters) { return take(format.find_first_not_of(letters)); };
    const auto take_number = [&] { return format.starts_with('*') ? take(1) : take_any("0123456789"); };
    if (!format.starts_with('%')) return {take(format.find('%'))};
    if (format.starts_with("%%")) return {take(2).substr(1)};

    Piece piece;
    take(1);
    piece.flags = take_any("-+ #0");
    piece.width = take_number();
    piece.has_precision = format.starts_with('.');
    if (piece.has_precision) {
        take(1);
        piece.precision = take_number();
    }
    piece.length = take_any("hlzjtL");
    const std::string_view letter = take(1);
    if (letter.find_first_of("cdiouxXpeEfFgGaAs") == 0) piece.conversion = letter[0];
    piece.text = whole.substr(0, whole.size() - format.size());
    return piece;
}

class ArgumentReader {
public:
    explicit ArgumentReader(std::span<const std::byte> block) : block_(block) {}

    std::uint64_t next(std::size_t size) {
        std::uint64_t bits = 0;
        offset_ = round_up(offset_, size);
        if (offset_ + size <= block_.size()) std::memcpy(&bits, block_.data() + offset_, size);
        offset_ += size;
        ++count_;
        return bits;
    }
    /// A width or precision, kept to a size that cannot exhaust memory.
    int number(std::string_view text) {
        constexpr int most = 4096;
        return std::clamp(text == "*" ? static_cast<int>(next(4)) : parse_number<int>(text).value_or(0), -most, most);
    }
    [[nodiscard]] std::size_t offset() const { return offset_; }
    [[nodiscard]] int count() const { return count_; }

private:
    std::span<const std::byte> block_;
    std::size_t offset_ = 0;
    int count_ = 0;
};

std::string convert(const Piece& piece, ArgumentReader& arguments, const StringReader& read_string) {
    const int width = arguments.number(piece.width);
    const int precision = piece.has_precision ? arguments.number(piece.precision) : -1;
    const std::uint64_t bits = arguments.next(piece.value_size());
    // The C library sees only a conversion rebuilt from checked letters, with a value of the matching type.
    const auto print = [&](std::string_view length, auto value) {
        const std::string form = std::string("%").append(piece.flags).append("*.*").append(length) + piece.conversion;
        std::string text(std::max(std::snprintf(nullptr, 0, form.c_str(), width, precision, value), 0), '\0');
        std::snprintf(text.data(), text.size() + 1, form.c_str(), width, precision, value);
        return text;
    };
    if (piece.conversion == 's') return print("", bits == 0 ? "(null)" : read_string(bits).c_str());
    // The libraries differ on pointers, which may also be too short, and on what is no number. These are glibc's forms.
    const auto has = [&](char flag) { return piece.flags.find(flag) != std::string_view::npos; };
    const auto padded = [&](const std::string& text) {
        const std::string spaces(std::max(std::abs(width) - static_cast<int>(text.size()), 0), ' ');
        return width < 0 || has('-') ? text + spaces : spaces + text;
    };
    const std::string plus = has('+') ? "+" : has(' ') ? " " : "";
    if (piece.conversion == 'p') {
        const bool zeros = has('0') && !has('-') && precision < 0;
        const int digits = std::max(zeros ? width - 2 - static_cast<int>(plus.size()) : precision, 1);
        return padded(bits == 0 ? "(nil)" : fmt::format("{}0x{:0{}x}", plus, bits, digits));
    }
    if (const auto real = std::bit_cast<double>(bits); piece.is_real()) {
        if (std::isfinite(real)) return print("", real);
        const bool capitals = piece.conversion <= 'Z';
        const char* name = std::isnan(real) ? (capitals ? "NAN" : "nan") : (capitals ? "INF" : "inf");
        return padded((std::signbit(real) ? "-" : plus) + name);
    }
    if (piece.value_size() == 8) return print("ll", static_cast<long long>(bits));
    const bool narrow = piece.conversion != 'c' && (piece.length == "h" || piece.length == "hh");
    return print(narrow ? piece.length : "", static_cast<int>(bits));
}

}  // namespace

PrintfNeeds printf_needs(std::string_view format) {
    ArgumentReader arguments({});
    bool has_string = false;
    while (!format.empty()) {
        const Piece piece = next_piece(format);
        if (piece.conversion == 0) continue;
        arguments.number(piece.width);
        arguments.number(piece.precision);
        arguments.next(piece.value_size());
        has_string |= piece.conversion == 's';
    }
    return {arguments.offset(), arguments.count(), has_string};
}

std::string format_printf(std::string_view format, std::span<const std::byte> arguments,
                          const StringReader& read_string) {
    ArgumentReader reader(arguments);
    std::string text;
    while (!format.empty()) {
        const Piece piece = next_piece(format);
        text += piece.conversion == 0 ? std::string(piece.text) : convert(piece, reader, read_string);
    }
    return text;
}

}  // namespace gridlens
