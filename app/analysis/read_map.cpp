#include "analysis/read_map.hpp"

namespace gridlens::analysis {

void ReadMap::access(const MemoryAccess& access) {
    if (access.kind == Fault::Access::store || access.space == ptx::Space::shared) return;
    const Layout layout = job().allocations[access.allocation].layout;
    Bytes& bytes = counts_[access.allocation];
    if (bytes.size() == 0) bytes = Bytes(layout.elements() * sizeof(std::uint32_t));
    const auto counts = bytes.span<std::uint32_t>();
    const auto element_size = static_cast<std::uint32_t>(layout.offset_of(1));
    if (!layout.planar && std::has_single_bit(element_size) && access.size <= element_size) {
        const int shift = std::countr_zero(element_size);
        for_each_lane(access.step.active, [&](std::uint32_t lane) { ++counts[access.offsets[lane] >> shift]; });
        return;
    }
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        const std::uint32_t offset = access.offsets[lane];
        for (std::uint32_t i = offset / element_size; i <= (offset + access.size - 1) / element_size; ++i)
            ++counts[i % counts.size()];
    });
}

void ReadMap::report(Analysis& analysis) {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        const Allocation& allocation = job().allocations[i];
        if (counts_[i].size() > 0 && !allocation.internal)
            analysis.reads[allocation.name] = Array<std::uint32_t>(std::move(counts_[i]));
    }
}

}  // namespace gridlens::analysis
