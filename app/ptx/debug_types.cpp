#include "ptx/debug_types.hpp"

#include <fmt/format.h>

#include <ranges>

namespace gridlens::ptx::dwarf {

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
        layout.extent = {};
        const std::vector<std::uint32_t> shape = shape_of(type);
        for (const std::uint32_t length : std::views::reverse(shape)) {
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

std::vector<std::uint32_t> shape_of(const Node& wrapped) {
    const Node type = wrapped.bare();
    if (type.tag() != tag::array) return {};
    std::vector<std::uint32_t> shape;
    for (const Node& axis : type.children())
        shape.push_back(axis.has(attribute::count) ? axis.number(attribute::count)
                                                   : axis.number(attribute::upper_bound) + 1);
    std::ranges::copy(shape_of(type.type()), std::back_inserter(shape));
    return shape;
}

}  // namespace gridlens::ptx::dwarf
