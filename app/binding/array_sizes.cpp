#include "binding/array_sizes.hpp"

#include <algorithm>
#include <numeric>

#include "core/bytes.hpp"
#include "core/error.hpp"

namespace gridlens {
namespace {

/// A buffer has no axes of length 1, and stacks those past its third, so the shape that Python gave says more.
std::vector<std::uint32_t> shape_for(const std::vector<std::uint32_t>& given, const Layout& items) {
    std::vector<std::uint32_t> derived = sizes_along(items, given.size()), a = given, b = derived;
    std::erase(a, 1);
    std::erase(b, 1);
    const std::uint64_t count = std::accumulate(a.begin(), a.end(), std::uint64_t{1}, std::multiplies());
    return a == b || (a.size() > 3 && count == items.scalars()) ? given : derived;
}

}  // namespace

std::vector<std::uint32_t> sizes_along(const Layout& layout, std::size_t axes) {
    std::vector<std::uint32_t> sizes{layout.extent.x, layout.extent.y, layout.extent.z};
    if (layout.channels > 1)
        sizes.insert(layout.planar ? sizes.begin() + layout.extent.rank() : sizes.begin(), layout.channels);
    for (; axes > 0 && sizes.size() > axes; sizes.pop_back()) sizes[axes - 1] *= sizes.back();
    sizes.resize(axes, 1);
    std::ranges::reverse(sizes);
    return sizes;
}

void store_array_fields(const ptx::Parameter& parameter, const Layout& buffer, std::span<std::byte> parameters) {
    const ptx::Parameter::ArrayFields& fields = *parameter.fields;
    if (buffer.scalar != parameter.layout.scalar || buffer.channels % parameter.layout.channels != 0)
        throw Error("Python compiled the kernel for " + parameter.type + ", so the type of its elements cannot change");
    Layout items = buffer;
    items.channels /= parameter.layout.channels;
    const std::vector<std::uint32_t> shape = shape_for(parameter.shape, items);

    std::uint64_t stride = parameter.layout.bytes();
    store_as(&parameters[fields.count], items.scalars());
    if (fields.item_bytes) store_as(&parameters[*fields.item_bytes], stride);
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        store_as(&parameters[fields.shape + 8 * axis], std::uint64_t{shape[axis]});
        store_as(&parameters[fields.shape + 8 * (shape.size() + axis)], stride);
    }
}

}  // namespace gridlens
