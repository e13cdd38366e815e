#include "analysis/trace/arrays.hpp"

#include <numeric>

#include "ptx/names.hpp"

namespace gridlens::analysis {

std::vector<TracedArray> arrays_of(const Job& job) {
    std::vector<TracedArray> arrays;
    arrays.reserve(job.allocations.size());
    for (std::uint32_t i = 0; i < job.allocations.size(); ++i)
        arrays.push_back({.name = job.allocations[i].name, .allocation = i, .layout = job.allocations[i].layout});
    for (const emulator::SharedVariable& variable : emulator::shared_layout(job).variables) {
        TracedArray array{.name = ptx::source_name(variable.name),
                          .shared = true,
                          .offset = variable.offset,
                          .layout = variable.element.value_or(Layout{Scalar::u8}),
                          .shape = variable.shape};
        array.layout.extent = {static_cast<std::uint32_t>(variable.size / array.layout.bytes())};
        if (variable.is_dynamic || !variable.element) {
            array.shape.resize(std::max<std::size_t>(array.shape.size(), 1));
            const auto row = std::accumulate(array.shape.begin() + 1, array.shape.end(), 1U, std::multiplies());
            array.shape[0] = array.layout.extent.x / std::max(row, 1U);
            array.layout.extent.x = array.shape[0] * row;
        }
        if (array.layout.elements() > 0) arrays.push_back(std::move(array));
    }
    return arrays;
}

void retype_bytes(TracedArray& array, const ptx::Instruction& first_access) {
    const std::vector<std::string_view> types = first_access.types();
    if (size_of(array.layout.scalar) != 1 || array.layout.channels != 1 || array.shape.size() != 1 || types.empty())
        return;
    std::string type(types.back());
    if (type[0] != 'f' && !type.starts_with("bf")) type[0] = 'i';  // The compiler stores every integer as unsigned.
    const Scalar scalar = scalar_named(type).value_or(Scalar::u8);
    if (size_of(scalar) == 1 || array.shape[0] < size_of(scalar)) return;
    array.layout = {scalar, {array.shape[0] /= size_of(scalar)}};
}

}  // namespace gridlens::analysis
