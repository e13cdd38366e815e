#include "emulator/decode/type.hpp"

#include "core/text.hpp"

namespace gridlens::emulator {

std::optional<Type> type_named(std::string_view name) {
    if (name.ends_with("x2")) {
        std::optional<Type> element = type_named(name.substr(0, name.size() - 2));
        if (!element || element->packed || element->bits > 16 || *element == types::pred) return std::nullopt;
        element->packed = true;
        return element;
    }
    static constexpr std::array<std::pair<std::string_view, Type>, 8> named{{{"f32", types::f32},
                                                                             {"pred", types::pred},
                                                                             {"f64", types::f64},
                                                                             {"f16", types::f16},
                                                                             {"bf16", types::bf16},
                                                                             {"tf32", types::tf32},
                                                                             {"e4m3", types::e4m3},
                                                                             {"e5m2", types::e5m2}}};
    for (const auto& [word, type] : named) {
        if (word == name) return type;
    }
    const std::size_t letter = name.empty() ? std::string_view::npos : std::string_view("bus").find(name[0]);
    if (letter == std::string_view::npos) return std::nullopt;
    const u32 bits = parse_number<u32>(name.substr(1)).value_or(0);
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) return std::nullopt;
    constexpr std::array kinds{Type::Kind::bits, Type::Kind::unsigned_integer, Type::Kind::signed_integer};
    return Type{kinds[letter], static_cast<u8>(bits)};
}

}  // namespace gridlens::emulator
