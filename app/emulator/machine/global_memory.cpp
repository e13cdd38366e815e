#include "emulator/machine/global_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace gridlens::emulator {
namespace {

/// An output usually starts as zeros. Those are left for the workers to touch, in parallel, or never.
Bytes sparse_copy(std::span<const std::byte> source) {
    static constexpr std::array<std::byte, 4096> zeros{};
    Bytes copy(source.size());
    for (std::size_t at = 0; at < source.size(); at += zeros.size()) {
        const std::size_t size = std::min(zeros.size(), source.size() - at);
        if (std::memcmp(&source[at], zeros.data(), size) != 0) std::memcpy(copy.data() + at, &source[at], size);
    }
    return copy;
}

}  // namespace

GlobalBuffer::GlobalBuffer(const Allocation& source, u32 position, std::optional<u32> smallest_store)
    : allocation(source),
      index(position),
      size(source.contents.size()),
      data_(const_cast<std::byte*>(source.contents.all().data())),
      smallest_store_(source.internal ? std::nullopt : smallest_store) {}

void GlobalBuffer::copy() {
    std::call_once(copied_, [this] {
        copy_ = sparse_copy(allocation.contents.all());
        if (smallest_store_) writers_.emplace(allocation.layout, *smallest_store_);
        data_.store(copy_.data(), std::memory_order_release);
        written_.store(true, std::memory_order_release);
    });
}

Bytes GlobalBuffer::take_contents() {
    make_writable();
    return std::move(copy_);
}

GlobalMemory::GlobalMemory(const Job& job, std::optional<u32> smallest_store) {
    for (const Allocation& allocation : job.allocations) {
        if (allocation.contents.size() > UINT32_MAX) {
            throw Error(fmt::format("'{}' has {} bytes; the emulator takes buffers of less than 4 GiB.",
                                    allocation.name, allocation.contents.size()),
                        "arg " + allocation.name);
        }
        const std::optional<u32> slot = address_space::slot_of(allocation.address);
        require(slot.has_value());
        by_slot_[*slot] = &buffers_.emplace_back(allocation, buffers_.size(), smallest_store);
    }
}

}  // namespace gridlens::emulator
