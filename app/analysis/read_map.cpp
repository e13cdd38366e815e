#include "analysis/read_map.hpp"

namespace gridlens::analysis {

std::span<std::uint32_t> ReadMap::Counts::words() {
    if (whole.size() == 0) whole = Bytes(low.size() * sizeof(std::uint32_t));
    return whole.span<std::uint32_t>();
}

void ReadMap::Counts::add_low_of(const Counts& other) {
    const std::span<const std::uint8_t> bytes = other.low.span<std::uint8_t>();
    std::uint32_t* __restrict sums = words().data();
    for (std::size_t i = 0; i < bytes.size(); ++i) sums[i] += bytes[i];
}

void ReadMap::access(const MemoryAccess& access) {
    if (access.kind == Fault::Access::store || access.space == ptx::Space::shared) return;
    const Layout layout = job().allocations[access.allocation].layout;
    Counts& counts = counts_[access.allocation];
    if (counts.low.size() == 0) counts.low = Bytes(layout.elements());
    const auto count = [&counts, low = counts.low.span<std::uint8_t>().data()](std::uint32_t element) {
        if (++low[element] == 0) counts.words()[element] += 256;
    };
    const auto element_size = static_cast<std::uint32_t>(layout.offset_of(1));
    const std::uint32_t* offsets = access.offsets;
    if (!layout.planar && std::has_single_bit(element_size) && access.size <= element_size) {
        const int shift = std::countr_zero(element_size);
        for_each_lane(access.step.active, [&](std::uint32_t lane) { count(offsets[lane] >> shift); });
        return;
    }
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        for (std::uint32_t i = offsets[lane] / element_size; i <= (offsets[lane] + access.size - 1) / element_size; ++i)
            count(i % counts.low.size());
    });
}

void ReadMap::absorb(ReadMap& other) {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        Counts &own = counts_[i], more = std::move(other.counts_[i]);
        if (own.low.size() == 0) std::swap(own, more);
        if (more.low.size() == 0) continue;
        own.add_low_of(more);
        std::ranges::transform(more.whole.span<std::uint32_t>(), own.words(), own.words().begin(), std::plus());
    }
}

void ReadMap::report(Analysis& analysis) {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        const Allocation& allocation = job().allocations[i];
        Counts& counts = counts_[i];
        if (counts.low.size() == 0 || allocation.internal) continue;
        counts.add_low_of(counts);
        analysis.reads[allocation.name] = Array<std::uint32_t>(std::move(counts.whole));
    }
}

}  // namespace gridlens::analysis
