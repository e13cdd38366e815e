#include "emulator/machine/heap.hpp"

#include <algorithm>

namespace gridlens::emulator {
namespace {

/// What a piece takes: aligned, and with a gap after it in which an overrun is caught.
constexpr u64 footprint(u64 size) { return round_up<u64>(size, 16) + 16; }

}  // namespace

Heap::Heap(const DeviceHeap& before) : capacity_(before.capacity), pieces_(before.pieces) {
    if (pieces_.empty()) return;
    bytes_ = Bytes(capacity_);
    std::ranges::copy(before.contents.all(), bytes_.data());
    next_ = pieces_.rbegin()->first + footprint(pieces_.rbegin()->second);
}

DeviceHeap Heap::left() const {
    if (pieces_.empty()) return {capacity_};
    const auto [offset, size] = *pieces_.rbegin();
    return {capacity_, pieces_, Array<std::byte>(Bytes(bytes_.span().first(offset + size)))};
}

std::optional<u32> Heap::allocate(u64 size) {
    if (size > capacity_) return std::nullopt;
    const std::lock_guard lock(mutex_);
    if (bytes_.size() == 0) bytes_ = Bytes(capacity_);
    for (u64 offset : {next_, u64{0}}) {
        for (auto after = pieces_.lower_bound(offset); after != pieces_.end(); ++after) {
            if (offset + footprint(size) <= after->first) break;
            offset = after->first + footprint(after->second);
        }
        if (offset + footprint(size) > capacity_) continue;
        pieces_.emplace(offset, size);
        next_ = offset + footprint(size);
        return offset;
    }
    return std::nullopt;
}

bool Heap::release(u64 offset) {
    const std::lock_guard lock(mutex_);
    return pieces_.erase(offset) != 0;
}

Heap::Piece Heap::piece_at(u64 offset) const {
    const std::lock_guard lock(mutex_);
    auto after = pieces_.upper_bound(offset);
    if (after == pieces_.begin()) return {};
    --after;
    return {static_cast<u32>(after->first), after->second};
}

}  // namespace gridlens::emulator
