#include "ptx/debug_info.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "ptx/tokens.hpp"

namespace gridlens::ptx {
namespace {

/// The bytes of a section; an address in it reads as zero.
std::string section(std::string_view ptx, std::string_view name) {
    std::string bytes;
    for (std::size_t at = ptx.find(".section"); at != std::string_view::npos; at = ptx.find(".section", at + 1)) {
        Tokens tokens(ptx.substr(at), "ptx");
        if (!tokens.accept(".section") || !tokens.accept(name) || !tokens.accept("{")) continue;
        std::uint32_t size = 1;
        while (!tokens.accept("}")) {
            if (tokens.accept(",")) continue;
            if (tokens.accept("+")) {
                tokens.take();
            } else if (tokens.peek().starts_with(".b")) {
                size = type_size(tokens.take().substr(1));
            } else {
                std::uint64_t value = tokens.at_number() ? tokens.take_literal().value : (tokens.take(), 0);
                for (std::uint32_t i = 0; i < size; ++i, value >>= 8) bytes += static_cast<char>(value);
            }
        }
    }
    return bytes;
}

/// Reads zeros past the end.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

    [[nodiscard]] bool done() const { return at_ >= bytes_.size(); }
    [[nodiscard]] std::size_t offset() const { return at_; }
    std::string_view take(std::uint64_t size) {
        const std::string_view taken = bytes_.substr(at_, std::min<std::uint64_t>(size, bytes_.size()));
        at_ += taken.size();
        return taken;
    }
    std::uint64_t fixed(std::size_t size) {
        const std::string_view bytes = take(size);
        std::uint64_t value = 0;
        for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(bytes[i]);
        return value;
    }
    std::uint64_t leb128() {
        std::uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            const std::uint64_t byte = fixed(1);
            if (shift < 64) value |= (byte & 0x7f) << shift;
            if (byte < 0x80) return value;
        }
    }
    std::string_view text() {
        const std::string_view taken = take(bytes_.find('\0', at_) - at_);
        take(1);
        return taken;
    }

private:
    std::string_view bytes_;
    std::size_t at_ = 0;
};

struct Abbreviation {
    std::uint64_t tag = 0;
    bool has_children = false;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  ///< Each with its form.
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(Cursor cursor) {
    std::map<std::uint64_t, Abbreviation> table;
    while (const std::uint64_t code = cursor.leb128()) {
        Abbreviation& abbreviation = table[code] = {cursor.leb128(), cursor.fixed(1) != 0};
        while (const std::uint64_t attribute = cursor.leb128())
            abbreviation.attributes.emplace_back(attribute, cursor.leb128());
        cursor.leb128();
    }
    return table;
}

/// Reads a value in one of DWARF 2's forms; false for any other.
bool read_attribute(Cursor& cursor, std::uint64_t attribute, std::uint64_t form, DebugEntry& entry) {
    constexpr std::uint64_t name = 0x03, linkage_name = 0x2007;
    const auto block = [&](std::uint64_t size) {
        Cursor expression(cursor.take(size));
        expression.fixed(1);  // The only one that matters is a member's "add this constant".
        return expression.leb128();
    };
    std::uint64_t& number = entry.numbers[attribute];
    switch (form) {
        case 0x0b:
        case 0x0c:
        case 0x11: number = cursor.fixed(1); break;
        case 0x05:
        case 0x12: number = cursor.fixed(2); break;
        case 0x06:
        case 0x0e:
        case 0x13: number = cursor.fixed(4); break;
        case 0x01:
        case 0x07:
        case 0x10:
        case 0x14: number = cursor.fixed(8); break;
        case 0x0d:
        case 0x0f:
        case 0x15: number = cursor.leb128(); break;
        case 0x0a: number = block(cursor.fixed(1)); break;
        case 0x03: number = block(cursor.fixed(2)); break;
        case 0x04: number = block(cursor.fixed(4)); break;
        case 0x09: number = block(cursor.leb128()); break;
        case 0x08: {
            const std::string_view text = cursor.text();
            if (attribute == name) entry.name = text;
            if (attribute == linkage_name) entry.linkage_name = text;
            break;
        }
        default: return false;
    }
    return true;
}

}  // namespace

std::map<std::uint64_t, DebugEntry> read_debug_info(std::string_view ptx) {
    const std::string info = section(ptx, ".debug_info"), abbreviation_bytes = section(ptx, ".debug_abbrev");
    const auto abbreviations = read_abbreviations(Cursor(abbreviation_bytes));
    Cursor cursor(info);
    cursor.take(11);  // The header of the one unit: length, version, abbreviations and address size.

    std::map<std::uint64_t, DebugEntry> entries;
    std::vector<DebugEntry*> parents;
    while (!cursor.done()) {
        const std::uint64_t offset = cursor.offset(), code = cursor.leb128();
        if (code == 0 && !parents.empty()) {
            parents.pop_back();
            continue;
        }
        const auto abbreviation = abbreviations.find(code);
        if (abbreviation == abbreviations.end()) break;
        DebugEntry& entry = entries[offset] = {abbreviation->second.tag};
        for (const auto& [attribute, form] : abbreviation->second.attributes) {
            if (!read_attribute(cursor, attribute, form, entry)) return entries;
        }
        if (!parents.empty()) parents.back()->children.push_back(offset);
        if (abbreviation->second.has_children) parents.push_back(&entry);
    }
    return entries;
}

}  // namespace gridlens::ptx
