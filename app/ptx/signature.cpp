#include "ptx/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/limits.hpp"
#include "ptx/debug_types.hpp"
#include "ptx/locals.hpp"
#include "ptx/names.hpp"
#include "ptx/usage.hpp"

namespace gridlens::ptx {
namespace {

using namespace dwarf;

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
    for (Node alias = wrapped; alias.is_wrapper(); alias = alias.type()) {
        if (alias.name() == "cudaTextureObject_t") parameter.object = Parameter::Object::texture;
        if (alias.name() == "cudaSurfaceObject_t") parameter.object = Parameter::Object::surface;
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

/// An object's type says nothing of its texels, so those follow from how the kernel uses them.
void describe_object(Parameter& parameter, const Usage& usage) {
    const auto found = usage.pointers.find(parameter.offset);
    const PointerUse use = found == usage.pointers.end() ? PointerUse{.type = "f32"} : found->second;
    if (use.texture_rank > 0) parameter.object = Parameter::Object::texture;
    if (parameter.object == Parameter::Object::none) return;
    parameter.is_pointer = true;
    parameter.is_typed = false;
    parameter.is_const = parameter.object == Parameter::Object::texture;
    const std::uint32_t bytes = type_size(use.type);
    if (parameter.is_const) {
        parameter.layout = {use.type == "u32"   ? Scalar::u8
                            : use.type == "s32" ? Scalar::i32
                                                : Scalar::f32,
                            {},
                            std::max(use.texture_channels, 1U)};
    } else {
        parameter.layout = {bytes == 1 ? Scalar::u8 : bytes == 2 ? Scalar::u16 : Scalar::f32, {}, use.vector_width};
    }
}

}  // namespace

Signatures::Signatures(std::string_view ptx) : entries_(read_debug_info(ptx)), declared_(read_declarations(ptx)) {}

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
    const Usage usage = usage_of(module, entry);
    const auto offsets = parameter_offsets(entry);
    std::vector<Parameter> parameters = declared_.parameters;
    for (std::uint32_t i = 0; declared_.parameters.empty() && i < entry.parameters.size(); ++i) {
        Parameter parameter{.name = std::to_string(i), .position = i, .offset = offsets[i]};
        if (!described) {
            parameters.push_back(bare_parameter(entry.parameters[i], parameter, usage));
            continue;
        }
        if (!declared[i].name().empty()) parameter.name = declared[i].name();
        flatten(declared[i].type(), parameter, parameters);
    }
    for (Parameter& parameter : parameters) describe_object(parameter, usage);
    std::erase_if(parameters, [&](const Parameter& each) {
        return !is_storable(each.layout) || !lies_within(each, offsets.back());
    });
    return parameters;
}

std::optional<Parameter> Signatures::variable(const Variable& variable) const {
    if (const auto stated = declared_.shared.find(variable.name); stated != declared_.shared.end()) {
        // What is dynamic has no length, and a shape that is not the variable's is passed over.
        Parameter found = stated->second;
        double elements = 1;
        for (const std::uint32_t side : found.shape) elements *= side;
        if (elements * static_cast<double>(found.layout.bytes()) != static_cast<double>(variable.size()))
            return variable.size() == 0 && elements == 0 ? std::optional(found) : std::nullopt;
        found.layout.extent.x = static_cast<std::uint32_t>(elements);
        return found;
    }
    const std::string name = source_name(variable.name);
    Walk walk{entries_};
    for (const auto& [offset, candidate] : entries_) {
        if (candidate.tag != tag::variable) continue;
        if (candidate.linkage_name != variable.name && !(candidate.linkage_name.empty() && candidate.name == name))
            continue;
        const Node type = Node(walk, offset).type();
        Parameter found{.name = name, .type = spelling(type), .layout = layout_of(type), .shape = shape_of(type)};
        if (found.layout.elements() == 0) found.layout.extent = {};  // Dynamic shared memory has no length.
        if (!is_storable(found.layout)) continue;
        if (found.layout.bytes() == variable.size() || variable.size() == 0) return found;
    }
    return std::nullopt;
}

void Signatures::describe(Module& module) const {
    const auto describe_shared = [&](std::vector<Variable>& variables) {
        for (Variable& each : variables) {
            const auto type = each.space == Space::shared ? variable(each) : std::nullopt;
            if (!type) continue;
            each.element = Layout{type->layout.scalar, {}, type->layout.channels};
            each.shape = type->shape;
        }
    };
    describe_shared(module.variables);
    std::map<std::string_view, Function*> own;
    for (Function& function : module.functions) {
        describe_shared(function.variables);
        if (function.line != 0) own[function.name] = &function;
    }
    Walk walk{entries_};
    for (const auto& [offset, entry] : entries_) {
        const auto function = own.find(entry.linkage_name);
        if (entry.tag == tag::function && !entry.first_label.empty() && function != own.end())
            function->second->locals = locals_of(Node(walk, offset), *function->second);
    }
}

}  // namespace gridlens::ptx
