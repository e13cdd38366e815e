#include "analysis/races/unset_shared.hpp"

namespace gridlens::analysis {

void UnsetShared::begin_block(std::size_t bytes) {
    is_set_.assign(bytes, 0);
    unset_bytes_ = bytes;
    reads_.clear();
}

void UnsetShared::note_lanes(const MemoryAccess& access) {
    const bool reads = access.kind != Fault::Access::store && access.swap != emulator::Swap::exchange;
    const bool writes = access.kind != Fault::Access::load;
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        const std::span bytes(&is_set_[access.offsets[lane]], access.size);
        if (!writes && bytes[0] != 0) return;
        std::uint32_t set = 0;
        for (std::uint8_t& byte : bytes) set += writes ? std::exchange(byte, 1) : byte;
        if (writes) unset_bytes_ -= access.size - set;
        if (!reads || set > 0) return;
        const Read read{access.step.warp, lane, access.step.line, access.size};
        ++reads_.try_emplace(access.offsets[lane], read).first->second.count;
    });
}

void UnsetShared::raced(std::uint32_t offset, std::uint32_t size) {
    auto first = reads_.upper_bound(offset);
    if (first != reads_.begin() && std::prev(first)->first + std::prev(first)->second.size > offset) --first;
    reads_.erase(first, reads_.lower_bound(offset + size));
}

}  // namespace gridlens::analysis
