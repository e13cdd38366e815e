#include "analysis/races/shadow.hpp"

#include <bit>
#include <thread>

namespace gridlens::analysis {
namespace {

/// Gives each new cell the contents of the old one that it lies in.
template <typename Cell>
Bytes split_cells(const Bytes& old, bool used, std::uint64_t cells, int shift) {
    Bytes split(cells * sizeof(Cell));
    for (std::size_t i = 0; used && i < cells; ++i) split.span<Cell>()[i] = old.span<Cell>()[i >> shift];
    return split;
}

}  // namespace

void Shadow::refine(std::uint32_t size) {
    const int shift = std::countr_zero(size);
    const std::size_t cells = ceil_div<std::size_t>(bytes_, size);
    writes_ = split_cells<Touch>(writes_, writes_.size() > 0, cells, shift_ - shift);
    readers_ = split_cells<Readers>(readers_, read_, cells, shift_ - shift);
    cell_size_ = size;
    shift_ = shift;
}

GlobalShadows::GlobalShadows(const Job& job, const Capture& capture, bool contended)
    : stripes_(contended ? stripe_count : 0) {
    for (const Allocation& allocation : job.allocations) {
        const CapturedBuffer* buffer = capture.find_buffer(allocation.name);
        const bool written = buffer && buffer->writes.written > 0;
        shadows_.push_back(written ? std::make_unique<Shadow>(allocation.layout.bytes()) : nullptr);
    }
}

void GlobalShadows::Stripe::lock() {
    while (held.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
}

Shadow* GlobalShadows::admit(std::uint32_t allocation, std::uint32_t size) {
    Shadow* shadow = shadows_[allocation].get();
    if (!shadow || size >= shadow->cell_size()) return shadow;
    const std::vector<std::unique_lock<Stripe>> all(stripes_.begin(), stripes_.end());
    shadow->admit(size);
    return shadow;
}

}  // namespace gridlens::analysis
