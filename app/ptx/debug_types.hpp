#pragma once

#include <algorithm>
#include <optional>

#include "data/layout.hpp"
#include "ptx/debug_info.hpp"

// The entries of debug information as a tree of types and scopes.
namespace gridlens::ptx::dwarf {

// DWARF's numbers for tags and attributes.
namespace tag {
inline constexpr std::uint64_t array = 0x01, klass = 0x02, enumeration = 0x04, parameter = 0x05, scope = 0x0b,
                               inlined = 0x1d, member = 0x0d, pointer = 0x0f, reference = 0x10, structure = 0x13,
                               alias = 0x16, inheritance = 0x1c, base = 0x24, constant = 0x26, function = 0x2e,
                               variable = 0x34, is_volatile = 0x35, restricted = 0x37;
}
namespace attribute {
inline constexpr std::uint64_t location = 0x02, size = 0x0b, upper_bound = 0x2f, origin = 0x31, file = 0x3a,
                               count = 0x37, offset = 0x38, encoding = 0x3e, type = 0x49;
}

/// One walk over the entries. Damaged data can make a type contain itself, so the walk's length is bounded.
struct Walk {
    const std::map<std::uint64_t, DebugEntry>& entries;
    int steps_left = 1 << 18;
};

/// An entry of the tree. A missing one is void, and so is one too far down or too late in the walk.
class Node {
public:
    Node(Walk& walk, std::uint64_t offset, int depth = 0) : walk_(&walk), depth_(depth) {
        static const DebugEntry nothing{.name = "void"};
        const auto found = walk.entries.find(offset);
        walk.steps_left = std::max(walk.steps_left - 1, 0);
        entry_ = found == walk.entries.end() || depth > 24 || walk.steps_left == 0 ? &nothing : &found->second;
    }

    [[nodiscard]] const DebugEntry& entry() const { return *entry_; }
    [[nodiscard]] std::uint64_t tag() const { return entry_->tag; }
    [[nodiscard]] const std::string& name() const { return entry_->name; }
    [[nodiscard]] bool has(std::uint64_t key) const { return entry_->numbers.contains(key); }
    [[nodiscard]] std::uint64_t number(std::uint64_t key) const { return has(key) ? entry_->numbers.at(key) : 0; }
    [[nodiscard]] Node type() const { return {*walk_, number(attribute::type), depth_ + 1}; }
    /// What has the name and the type, for a variable of an inlined function.
    [[nodiscard]] Node declaration() const {
        return has(attribute::origin) ? Node(*walk_, number(attribute::origin), depth_) : *this;
    }
    [[nodiscard]] std::vector<Node> children() const {
        std::vector<Node> nodes;
        nodes.reserve(entry_->children.size());
        for (const std::uint64_t child : entry_->children) nodes.emplace_back(*walk_, child, depth_ + 1);
        return nodes;
    }

    [[nodiscard]] bool is_wrapper() const {
        return tag() == tag::alias || tag() == tag::constant || tag() == tag::is_volatile || tag() == tag::restricted;
    }
    [[nodiscard]] Node bare() const { return is_wrapper() ? type().bare() : *this; }
    [[nodiscard]] bool is_const() const { return tag() == tag::constant || (is_wrapper() && type().is_const()); }
    [[nodiscard]] bool is_pointer() const { return tag() == tag::pointer || tag() == tag::reference; }

    [[nodiscard]] std::vector<Node> fields() const {
        if (tag() != tag::structure && tag() != tag::klass) return {};
        auto nodes = children();
        std::erase_if(nodes, [](const Node& node) {
            return (node.tag() != tag::member && node.tag() != tag::inheritance) || !node.has(attribute::offset);
        });
        return nodes;
    }

private:
    Walk* walk_;
    const DebugEntry* entry_;
    int depth_;
};

/// "const float*".
[[nodiscard]] std::string spelling(const Node& type);
[[nodiscard]] std::optional<Scalar> scalar_of(const Node& type);
/// A struct of one scalar type has a channel for each field, and any other a channel for each byte.
[[nodiscard]] Layout layout_of(const Node& wrapped);
/// The lengths in an array's brackets; none for any other type.
[[nodiscard]] std::vector<std::uint32_t> shape_of(const Node& wrapped);

}  // namespace gridlens::ptx::dwarf
