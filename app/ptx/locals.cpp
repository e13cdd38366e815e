#include "ptx/locals.hpp"

#include <fmt/format.h>

namespace gridlens::ptx {
namespace {

using namespace dwarf;

constexpr std::size_t most_parts = 64;

/// Adds a local for each number in a value of this type. `indexed` of an array's brackets are in its name already.
void add_parts(const Node& wrapped, Local whole, std::vector<Local>& parts, std::size_t indexed = 0) {
    const Node type = wrapped.bare();
    if (parts.size() == most_parts) return;
    if (const auto scalar = scalar_of(type)) {
        whole.scalar = *scalar;
        whole.is_pointer = type.is_pointer();
        return parts.push_back(std::move(whole));
    }
    for (const Node& field : type.fields()) {
        Local part = whole;
        if (!field.name().empty()) part.name += "." + field.name();
        part.offset += field.number(attribute::offset);
        add_parts(field.type(), part, parts);
    }
    const std::vector<std::uint32_t> shape = shape_of(type);
    if (indexed >= shape.size()) return;
    std::uint64_t stride = layout_of(type).offset_of(1);
    for (const std::uint32_t length : std::span(shape).subspan(indexed + 1)) stride *= length;
    for (std::uint32_t i = 0; i < std::min<std::size_t>(shape[indexed], most_parts); ++i) {
        Local part = whole;
        part.name += fmt::format("[{}]", i);
        part.offset += i * stride;
        const bool last = indexed + 1 >= type.entry().children.size();
        const std::size_t before = parts.size();
        last ? add_parts(type.type(), part, parts) : add_parts(type, part, parts, indexed + 1);
        if (parts.size() == before) return;
    }
}

class LocalFinder {
public:
    LocalFinder(const Function& function, std::uint64_t file) : function_(function), file_(file) {
        for (std::uint32_t at = 0; at < function.body.size(); ++at) {
            // The parser has added to the name of a label within braces.
            if (const auto* label = std::get_if<Label>(&function.body[at]))
                labels_[std::string_view(label->name).substr(0, label->name.find('$', 1))] = at;
            const auto* instruction = std::get_if<Instruction>(&function.body[at]);
            if (!instruction) continue;
            for (const std::string_view result : instruction->results()) writes_.emplace(result, at);
        }
    }

    void search(const Node& scope, Local within) {
        const DebugEntry& entry = scope.entry();
        if (labels_.contains(entry.first_label) && labels_.contains(entry.end_label)) {
            within.first = labels_.at(entry.first_label);
            within.last = labels_.at(entry.end_label);
        }
        for (const Node& child : scope.children()) {
            if (child.tag() == tag::scope || child.tag() == tag::inlined) search(child, within);
            if (child.tag() == tag::variable || child.tag() == tag::parameter) add(child, within);
        }
    }

    [[nodiscard]] std::vector<Local> in_order() const {
        std::vector<Local> locals;
        locals.reserve(found_.size());
        for (const auto& [first_set, local] : found_) locals.push_back(local);
        return locals;
    }

private:
    void add(const Node& variable, Local local) {
        const Node declared = variable.declaration();
        if (declared.name().empty() || declared.number(attribute::file) != file_) return;
        local.name = declared.name();
        local.registers = variable.entry().registers;
        std::ranges::sort(local.registers);
        local.registers.erase(std::ranges::unique(local.registers).begin(), local.registers.end());
        std::uint32_t first_set = local.last;
        for (const std::string& name : local.registers) {
            // An inlined function's parameters are set before its scope begins.
            for (auto [write, end] = writes_.equal_range(name); write != end; ++write)
                first_set = std::min(first_set, write->second);
        }
        local.first = std::min(local.first, first_set);

        const auto frame = std::ranges::find(function_.variables, variable.entry().symbol, &Variable::name);
        if (frame != function_.variables.end() && frame->space == Space::local) {
            local.frame = frame->name;
            local.offset = variable.number(attribute::location);
            local.registers.clear();
        } else if (local.registers.empty() || !scalar_of(declared.type().bare())) {
            return;
        }
        std::vector<Local> parts;
        add_parts(declared.type(), local, parts);
        for (const Local& part : parts) {
            if (part.frame.empty() || part.offset + std::uint64_t{size_of(part.scalar)} <= frame->size())
                found_.emplace(first_set, part);
        }
    }

    const Function& function_;
    std::uint64_t file_;
    std::map<std::string_view, std::uint32_t> labels_;
    std::multimap<std::string_view, std::uint32_t> writes_;  ///< The statements that write each register.
    std::multimap<std::uint32_t, Local> found_;
};

}  // namespace

std::vector<Local> locals_of(const Node& described, const Function& function) {
    LocalFinder finder(function, described.declaration().number(attribute::file));
    finder.search(described, {.last = static_cast<std::uint32_t>(function.body.size())});
    return finder.in_order();
}

}  // namespace gridlens::ptx
