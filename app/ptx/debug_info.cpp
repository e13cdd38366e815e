#include "ptx/debug_info.hpp"

#include <algorithm>
#include <utility>

#include "ptx/tokens.hpp"

namespace gridlens::ptx {
namespace {

struct Section {
    std::string bytes;                                ///< An address reads as what is added to its symbol.
    std::map<std::size_t, std::string_view> symbols;  ///< By offset.
};

Section read_section(std::string_view ptx, std::string_view name) {
    Section section;
    for (std::size_t at = ptx.find(".section"); at != std::string_view::npos; at = ptx.find(".section", at + 1)) {
        Tokens tokens(ptx.substr(at), "ptx");
        if (!tokens.accept(".section") || !tokens.accept(name) || !tokens.accept("{")) continue;
        std::uint32_t size = 1;
        while (!tokens.accept("}")) {
            if (tokens.accept(",")) continue;
            if (tokens.peek().starts_with(".b")) {
                size = type_size(tokens.take().substr(1));
                continue;
            }
            const bool is_address = !tokens.at_number();
            if (is_address) section.symbols[section.bytes.size()] = tokens.take();
            std::uint64_t value = !is_address || tokens.accept("+") ? tokens.take_literal().value : 0;
            for (std::uint32_t i = 0; i < size; ++i, value >>= 8) section.bytes += static_cast<char>(value);
        }
    }
    return section;
}

/// Reads zeros past the end.
class Cursor {
public:
    explicit Cursor(const Section& section, std::size_t from = 0)
        : section_(&section), bytes_(section.bytes), at_(std::min(from, bytes_.size())) {}

    /// Takes the next bytes, as a cursor of their own.
    Cursor part(std::uint64_t size) {
        Cursor inner = *this;
        take(size);
        inner.bytes_ = bytes_.substr(0, at_);
        return inner;
    }
    /// Of the address that comes next; empty if none does.
    [[nodiscard]] std::string_view symbol() const {
        const auto found = section_->symbols.find(at_);
        return found == section_->symbols.end() ? "" : found->second;
    }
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
    const Section* section_;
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

/// Notes the register or the symbol that an expression names, and gives the constant that it adds.
std::uint64_t read_location(Cursor expression, DebugEntry& entry) {
    constexpr std::uint64_t address = 0x03, in_register = 0x90;
    const std::uint64_t operation = expression.fixed(1);
    if (operation == in_register) {
        std::string name;  // The number spells it.
        for (std::uint64_t letters = expression.leb128(); letters != 0; letters >>= 8)
            name.insert(name.begin(), static_cast<char>(letters));
        if (expression.done()) entry.registers.push_back(name);
        return 0;
    }
    if (operation == address) {
        entry.symbol = expression.symbol();
        expression.take(9);
    }
    return expression.leb128();
}

void read_location_list(Cursor list, DebugEntry& entry) {
    while (!list.done() && !list.symbol().empty()) {
        list.take(16);  // The labels between which it holds.
        read_location(list.part(list.fixed(2)), entry);
    }
}

/// Reads a value in one of DWARF 2's forms; false for any other.
bool read_attribute(Cursor& cursor, std::uint64_t attribute, std::uint64_t form, const Section& locations,
                    DebugEntry& entry) {
    constexpr std::uint64_t location = 0x02, name = 0x03, low_pc = 0x11, high_pc = 0x12, linkage_name = 0x2007;
    const auto block = [&](std::uint64_t size) { return read_location(cursor.part(size), entry); };
    if (attribute == low_pc) entry.first_label = cursor.symbol();
    if (attribute == high_pc) entry.end_label = cursor.symbol();
    if (attribute == location && cursor.symbol() == ".debug_loc")
        read_location_list(Cursor(locations, Cursor(cursor).fixed(4)), entry);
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
    const Section info = read_section(ptx, ".debug_info"), abbreviation_bytes = read_section(ptx, ".debug_abbrev"),
                  locations = read_section(ptx, ".debug_loc");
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
            if (!read_attribute(cursor, attribute, form, locations, entry)) return entries;
        }
        if (!parents.empty()) parents.back()->children.push_back(offset);
        if (abbreviation->second.has_children) parents.push_back(&entry);
    }
    return entries;
}

}  // namespace gridlens::ptx
