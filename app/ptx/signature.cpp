#include "ptx/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/limits.hpp"
#include "ptx/names.hpp"
#include "ptx/usage.hpp"

namespace gridlens::ptx {
namespace {

// DWARF's numbers for tags and attributes.
namespace tag {
constexpr std::uint64_t array = 0x01, klass = 0x02, enumeration = 0x04, parameter = 0x05, member = 0x0d, pointer = 0x0f,
                        reference = 0x10, structure = 0x13, alias = 0x16, inheritance = 0x1c, base = 0x24,
                        constant = 0x26, function = 0x2e, variable = 0x34, is_volatile = 0x35, restricted = 0x37;
}
namespace attribute {
constexpr std::uint64_t size = 0x0b, upper_bound = 0x2f, count = 0x37, offset = 0x38, encoding = 0x3e, type = 0x49;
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

    [[nodiscard]] std::uint64_t tag() const { return entry_->tag; }
    [[nodiscard]] const std::string& name() const { return entry_->name; }
    [[nodiscard]] bool has(std::uint64_t key) const { return entry_->numbers.contains(key); }
    [[nodiscard]] std::uint64_t number(std::uint64_t key) const { return has(key) ? entry_->numbers.at(key) : 0; }
    [[nodiscard]] Node type() const { return {*walk_, number(attribute::type), depth_ + 1}; }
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

std::string spelling(const Node& type) {
    if (type.is_pointer()) return spelling(type.type()) + "*";
    if (type.tag() == tag::array) return spelling(type.type()) + "[]";
    if (type.tag() == tag::constant && !type.type().is_pointer()) return "const " + spelling(type.type());
    return type.name().empty() && type.is_wrapper() ? spelling(type.type()) : type.name();
}

std::optional<Scalar> scalar_of(const Node& type) {
    if (type.is_pointer()) return Scalar::u64;
    if (type.name() == "__half") return Scalar::f16;
    if (type.name() == "__nv_bfloat16") return Scalar::bf16;
    if (type.tag() != tag::base && type.tag() != tag::enumeration) return std::nullopt;
    const std::uint64_t encoding = type.number(attribute::encoding);
    const char kind = encoding == 4 ? 'f' : encoding == 5 || encoding == 6 || encoding == 0 ? 'i' : 'u';
    return scalar_named(fmt::format("{}{}", kind, 8 * type.number(attribute::size)));
}

Layout layout_of(const Node& wrapped) {
    const Node type = wrapped.bare();
    if (const auto scalar = scalar_of(type)) return {*scalar};
    if (type.tag() == tag::array) {
        Layout layout = layout_of(type.type());
        const auto axes = type.children();
        for (const Node& axis : std::views::reverse(axes)) {
            const auto length = static_cast<std::uint32_t>(
                axis.has(attribute::count) ? axis.number(attribute::count) : axis.number(attribute::upper_bound) + 1);
            (layout.extent.x == 1   ? layout.extent.x
             : layout.extent.y == 1 ? layout.extent.y
                                    : layout.extent.z) *= length;
        }
        return layout;
    }
    const auto fields = type.fields();
    Scalar scalar = fields.empty() ? Scalar::u8 : layout_of(fields[0].type()).scalar;
    const auto differs = [&](const Node& field) { return layout_of(field.type()).scalar != scalar; };
    if (std::ranges::any_of(std::views::drop(fields, 1), differs)) scalar = Scalar::u8;
    return {scalar, {}, std::max<std::uint32_t>(type.number(attribute::size) / size_of(scalar), 1)};
}

/// False for an array of no length, and for a size that only damaged data gives.
bool is_storable(const Layout& layout) {
    return layout.elements() > 0 &&
           layout.elements() <= limits::buffer_bytes / size_of(layout.scalar) / layout.channels;
}

void flatten(const Node& wrapped, Parameter parameter, std::vector<Parameter>& into) {
    const Node type = wrapped.bare();
    if (!scalar_of(type) && !type.fields().empty()) {
        for (const Node& field : type.fields()) {
            Parameter part = parameter;
            if (!field.name().empty()) part.name += "." + field.name();
            part.offset += field.number(attribute::offset);
            flatten(field.type(), part, into);
        }
        return;
    }
    parameter.type = spelling(wrapped);
    parameter.is_pointer = type.is_pointer();
    parameter.layout = layout_of(parameter.is_pointer ? type.type() : type);
    if (parameter.is_pointer) {
        parameter.is_const = type.type().is_const();
        parameter.is_typed = type.type().bare().name() != "void" && is_storable(parameter.layout);
        if (!parameter.is_typed) parameter.layout = {Scalar::u8};
    }
    into.push_back(std::move(parameter));
}

/// What PTX alone says of a parameter: its width, and the type of the first access through it.
Parameter bare_parameter(const Variable& variable, Parameter parameter, const Usage& usage) {
    const auto ptx_scalar = [](std::string type) {
        if (type[0] == 's' || (type[0] == 'b' && type[1] != 'f')) type[0] = 'i';
        return scalar_named(type).value_or(Scalar::u8);
    };
    const auto use = usage.pointers.find(parameter.offset);
    parameter.is_pointer = use != usage.pointers.end() && variable.size() == 8;
    parameter.is_typed = false;
    parameter.type = parameter.is_pointer ? use->second.type + "*" : variable.type;
    parameter.layout = {ptx_scalar(parameter.is_pointer ? use->second.type : variable.type)};
    if (!parameter.is_pointer) parameter.layout.extent.x = variable.size() / size_of(parameter.layout.scalar);
    return parameter;
}

}  // namespace

Signatures::Signatures(std::string_view ptx) : entries_(read_debug_info(ptx)) {}

std::vector<Parameter> Signatures::parameters(const Module& module, const Function& entry) const {
    const bool exact =
        std::ranges::any_of(entries_, [&](const auto& each) { return each.second.linkage_name == entry.name; });
    Walk walk{entries_};
    std::vector<Node> declared;
    for (const auto& [offset, candidate] : entries_) {
        // The symbol of a kernel in an anonymous namespace can differ between two compiles.
        if (candidate.tag != tag::function || (exact ? candidate.linkage_name != entry.name
                                                     : source_name(candidate.linkage_name) != source_name(entry.name)))
            continue;
        declared = Node(walk, offset).children();
        std::erase_if(declared, [](const Node& node) { return node.tag() != tag::parameter; });
        if (declared.size() == entry.parameters.size()) break;
    }
    const bool described = declared.size() == entry.parameters.size();
    const Usage usage = described ? Usage{} : usage_of(module, entry);
    const auto offsets = parameter_offsets(entry);
    std::vector<Parameter> parameters;
    for (std::uint32_t i = 0; i < entry.parameters.size(); ++i) {
        Parameter parameter{.name = std::to_string(i), .position = i, .offset = offsets[i]};
        if (!described) {
            parameters.push_back(bare_parameter(entry.parameters[i], parameter, usage));
            continue;
        }
        if (!declared[i].name().empty()) parameter.name = declared[i].name();
        flatten(declared[i].type(), parameter, parameters);
    }
    std::erase_if(parameters, [&](const Parameter& each) {
        return !is_storable(each.layout) || each.offset + (each.is_pointer ? 8 : each.layout.bytes()) > offsets.back();
    });
    return parameters;
}

std::optional<Parameter> Signatures::variable(const Variable& variable) const {
    const std::string name = source_name(variable.name);
    Walk walk{entries_};
    for (const auto& [offset, candidate] : entries_) {
        if (candidate.tag != tag::variable) continue;
        if (candidate.linkage_name != variable.name && !(candidate.linkage_name.empty() && candidate.name == name))
            continue;
        const Node type = Node(walk, offset).type();
        Parameter found{.name = name, .type = spelling(type), .layout = layout_of(type)};
        if (found.layout.elements() == 0) found.layout.extent = {};  // Dynamic shared memory has no length.
        if (!is_storable(found.layout)) continue;
        if (found.layout.bytes() == variable.size() || variable.size() == 0) return found;
    }
    return std::nullopt;
}

}  // namespace gridlens::ptx
