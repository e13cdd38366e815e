#include "analysis/places.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/wording.hpp"
#include "ptx/names.hpp"

namespace gridlens::analysis {

Places::Places(const Job& job) : job_(job), shared_(emulator::shared_layout(job)) {}

Place Places::at(ptx::Space space, std::uint32_t allocation, std::uint32_t offset, std::uint32_t size) const {
    if (space != ptx::Space::shared) {
        const Allocation& buffer = job_.allocations[allocation];
        const std::uint64_t element = buffer.layout.element_at(offset);
        return {buffer.name, static_cast<std::int64_t>(element), element_words(buffer.name, buffer.layout, element)};
    }
    const auto variable = std::ranges::find_if(
        shared_.variables, [&](const emulator::SharedVariable& each) { return offset - each.offset < each.size; });
    if (variable == shared_.variables.end()) return {"", offset, fmt::format("byte {} of shared memory", offset)};

    const std::string name = ptx::source_name(variable->name);
    const std::vector<std::uint32_t>& shape = variable->shape;
    // A row of bytes is mostly room for something else, so it counts in what is accessed, as in a trace.
    const bool is_typed = variable->element && (variable->element->bytes() > 1 || shape.size() > 1);
    const auto step = is_typed ? static_cast<std::uint32_t>(variable->element->bytes()) : size;
    const std::uint32_t element = (offset - variable->offset) / step;
    std::string subscripts;
    std::uint32_t rest = element;
    for (std::size_t axes = shape.size(); axes > 1 && shape[axes - 1] > 0; --axes) {
        subscripts.insert(0, fmt::format("[{}]", rest % shape[axes - 1]));
        rest /= shape[axes - 1];
    }
    if (variable->size != step || variable->is_dynamic || shape.size() > 1)
        subscripts.insert(0, fmt::format("[{}]", rest));
    return {name, element, fmt::format("shared {}{}", name, subscripts)};
}

Finding Places::finding(FindingKind kind, int line, ThreadNumber thread, const Place& place,
                        const std::string& what) const {
    Finding finding = finding_at(kind, line, job_.launch, thread);
    finding.buffer = place.buffer;
    finding.element = place.element;
    finding.message = fmt::format("{} {}", thread_words(job_.launch, thread, true), what);
    return finding;
}

}  // namespace gridlens::analysis
