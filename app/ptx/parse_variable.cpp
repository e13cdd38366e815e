#include "ptx/parse_variable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/text.hpp"

namespace gridlens::ptx {
namespace {

constexpr std::uint64_t most_bytes = 1U << 31;

std::uint64_t literal_bits(const Operand& literal, std::string_view type) {
    if (type != "f32" && type != "f64") return literal.value;
    const double value = literal.kind == Operand::Kind::f64 ? std::bit_cast<double>(literal.value)
                         : literal.kind == Operand::Kind::f32
                             ? std::bit_cast<float>(static_cast<std::uint32_t>(literal.value))
                             : static_cast<double>(literal.value);
    if (type == "f64") return std::bit_cast<std::uint64_t>(value);
    return literal.kind == Operand::Kind::f32 ? literal.value : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

/// `name`, `generic(name)`, either with `+ offset`.
Relocation parse_address(Tokens& tokens, const Variable& variable) {
    Relocation relocation{.offset = variable.initial.size(), .size = std::min(type_size(variable.type), 8U)};
    relocation.symbol = tokens.take_name();
    if (relocation.symbol == "generic" && tokens.accept("(")) {
        relocation.symbol = tokens.take_name();
        tokens.expect(")");
    }
    if (tokens.accept("+")) relocation.addend = tokens.take_literal().value;
    return relocation;
}

void parse_value(Tokens& tokens, Variable& variable) {
    std::uint64_t bits = 0;
    if (!tokens.at_number()) {
        variable.relocations.push_back(parse_address(tokens, variable));
    } else if (const Operand literal = tokens.take_literal(); tokens.accept("(")) {
        // 0xFF00(name) is one byte of an address, in a packed struct.
        variable.relocations.push_back(parse_address(tokens, variable));
        variable.relocations.back().shift = std::countr_zero(static_cast<std::uint64_t>(literal.value)) % 64;
        tokens.expect(")");
    } else {
        bits = literal_bits(literal, variable.type);
    }
    for (std::uint32_t i = 0; i < type_size(variable.type); ++i, bits >>= 8) {
        variable.initial.push_back(static_cast<std::byte>(bits));
    }
}

void parse_initializer(Tokens& tokens, Variable& variable) {
    const char* start = tokens.position();
    int depth = 0;
    do {
        while (tokens.accept("{")) ++depth;
        if (tokens.peek() != "}") parse_value(tokens, variable);
        while (depth > 0 && tokens.accept("}")) --depth;
        if (depth > 0) tokens.expect(",");
    } while (depth > 0);
    variable.initializer = trim({start, tokens.position()});
    if (variable.count == 0) variable.count = variable.initial.size() / type_size(variable.type);
    if (variable.initial.size() > variable.size()) tokens.fail(fmt::format("too many values for {}", variable.name));
}

}  // namespace

Variable parse_variable_type(Tokens& tokens) {
    Variable variable;
    std::uint32_t align = 0;
    bool has_space = false, is_pointer = false;  // What follows .ptr describes the memory pointed at.
    while (tokens.peek().starts_with('.')) {
        for (const std::string_view word : split(tokens.take().substr(1), ".")) {
            if (word == "align") {
                const auto stated = static_cast<std::uint32_t>(tokens.take_count(1U << 16));
                if (!std::has_single_bit(stated)) tokens.fail("an alignment is a power of two");
                if (!is_pointer) align = stated;
            } else if (word == "ptr") {
                is_pointer = true;
            } else if (word == "attribute") {
                tokens.take_until(")");
            } else if (word == "v2" || word == "v4") {
                variable.count = word == "v2" ? 2 : 4;
                variable.is_array = true;
            } else if (const auto space = space_named(word)) {
                if (!std::exchange(has_space, true)) variable.space = *space;
            } else if (type_size(word) != 0) {
                variable.type = word;
            } else {
                tokens.fail(fmt::format("'.{}' is not supported in a declaration", word));
            }
        }
    }
    if (!has_space || variable.type.empty()) tokens.fail_expecting("a state space and a type");
    variable.align = std::max<std::uint32_t>(align, variable.size());
    return variable;
}

Variable parse_declarator(Tokens& tokens, Variable type) {
    Variable variable = std::move(type);
    variable.name = tokens.take_name();
    while (tokens.accept("[")) {
        variable.is_array = true;
        variable.count *= tokens.peek() == "]" ? 0 : tokens.take_count(most_bytes);
        if (variable.count > most_bytes || variable.size() > most_bytes) {
            tokens.fail(fmt::format("{} is larger than 2 GiB", variable.name));
        }
        tokens.expect("]");
    }
    if (tokens.accept("=")) parse_initializer(tokens, variable);
    return variable;
}

}  // namespace gridlens::ptx
