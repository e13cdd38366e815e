#include "analysis/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/wording.hpp"
#include "ptx/names.hpp"

namespace gridlens::analysis {

Places::Places(const Job& job, SharedTypes types)
    : job_(job), shared_(emulator::shared_layout(job)), types_(std::move(types)) {}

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
    const auto type = types_.find(name);
    const Layout layout = type == types_.end() ? Layout{Scalar::u8, {}, size} : type->second;
    const auto element = static_cast<std::uint32_t>(layout.element_at(offset - variable->offset));
    std::string subscripts =
        variable->size == layout.offset_of(1) && !variable->is_dynamic ? "" : fmt::format("[{}]", element);
    if (layout.extent.rank() > 1 && layout.elements() > 0) {
        const Index3 at = layout.extent.position(element);
        subscripts = fmt::format("{}[{}][{}]", layout.extent.rank() == 3 ? fmt::format("[{}]", at.z) : "", at.y, at.x);
    }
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
