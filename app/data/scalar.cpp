#include "data/scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "data/scalar_types.hpp"

namespace gridlens {
namespace {

constexpr std::array<std::string_view, 12> scalar_names{"u8",  "i8",  "u16", "i16",  "u32", "i32",
                                                        "u64", "i64", "f16", "bf16", "f32", "f64"};

template <typename T>
std::optional<T> parse(std::string_view text) {
    if constexpr (std::is_integral_v<T>) {
        if (const auto exact = parse_number<T>(text)) return exact;
        // 1e3, 7.0 and 0xff are whole numbers too.
        double value = parse_number<double>(text).value_or(NAN);
        if (text.starts_with("0x")) {
            T bits{};
            const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
            if (error == std::errc{} && end == text.data() + text.size()) return bits;
        }
        if (std::abs(value) < 0x1p53 && static_cast<double>(nearest<T>(value)) == value) return nearest<T>(value);
        return std::nullopt;
    } else {
        auto value = parse_number<double>(text);
        if (!value && text.ends_with('f')) value = parse_number<double>(text.substr(0, text.size() - 1));
        if (!value || std::isinf(static_cast<double>(nearest<T>(*value))) != std::isinf(*value)) return std::nullopt;
        return nearest<T>(*value);
    }
}

}  // namespace

std::string_view name_of(Scalar scalar) { return scalar_names[static_cast<std::size_t>(scalar)]; }

std::optional<Scalar> scalar_named(std::string_view name) {
    const auto found = std::ranges::find(scalar_names, name);
    if (found == scalar_names.end()) return std::nullopt;
    return static_cast<Scalar>(found - scalar_names.begin());
}

double load_scalar(Scalar scalar, const std::byte* from) {
    return visit_scalar(scalar, [&]<typename T>(T) { return static_cast<double>(load_as<T>(from)); });
}

void store_scalar(Scalar scalar, std::byte* to, double value) {
    visit_scalar(scalar, [&]<typename T>(T) { store_as(to, nearest<T>(value)); });
}

bool parse_scalar(Scalar scalar, std::byte* to, std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    return visit_scalar(scalar, [&]<typename T>(T) {
        const auto value = parse<T>(text);
        if (value) store_as(to, *value);
        return value.has_value();
    });
}

std::string scalar_text(Scalar scalar, const std::byte* from) {
    return visit_scalar(scalar, [&]<typename T>(T) {
        if constexpr (std::is_integral_v<T> || sizeof(T) > 2) {
            return fmt::format("{}", +load_as<T>(from));
        } else {
            const auto value = static_cast<double>(load_as<T>(from));
            for (int digits = 3;; ++digits) {
                std::string text = fmt::format("{:.{}g}", value, digits);
                if (digits == 5 || static_cast<double>(parse<T>(text).value_or(T{})) == value) return text;
            }
        }
    });
}

}  // namespace gridlens
