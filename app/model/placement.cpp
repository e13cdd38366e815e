#include "model/placement.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace gridlens::model {
namespace {

// The heap is spelt out, because the standard libraries differ in which of two equal items theirs gives first.

/// Puts `item` in the hole, or as far above it as it ends earlier than what is there.
void rise(std::vector<Placement>& heap, std::size_t hole, Placement item) {
    for (; hole > 0 && heap[(hole - 1) / 2].end_ns > item.end_ns; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = item;
}

Placement take_earliest(std::vector<Placement>& heap) {
    const Placement earliest = heap.front();
    const std::size_t kept = heap.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < kept; child = 2 * hole + 1) {
        if (child + 1 < kept && heap[child + 1].end_ns <= heap[child].end_ns) ++child;
        heap[hole] = heap[child];
        hole = child;
    }
    rise(heap, hole, heap.back());
    heap.pop_back();
    return earliest;
}

/// SplitMix64, whose sequence is the same with every standard library.
std::uint32_t next_random(std::uint64_t& state) {
    std::uint64_t mixed = state += 0x9e37'79b9'7f4a'7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58'476d'1ce4'e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d0'49bb'1331'11eb;
    return mixed >> 32;
}

}  // namespace

Placer::Placer(const Device& device, std::uint32_t blocks_per_sm, std::uint32_t seed)
    : by_room_(blocks_per_sm + 1), positions_(device.sms), most_room_(blocks_per_sm), random_(seed) {
    require(device.sms > 0 && blocks_per_sm > 0);
    std::vector<std::uint32_t> slots(blocks_per_sm);
    std::iota(slots.rbegin(), slots.rend(), 0);
    free_slots_.assign(device.sms, slots);
    std::iota(positions_.begin(), positions_.end(), 0);
    by_room_.back() = positions_;
}

Placement Placer::place() {
    const bool is_first = now_ns_ == 0 && by_room_.back().size() == positions_.size();
    while (most_room_ > 0 && by_room_[most_room_].empty()) --most_room_;
    if (most_room_ == 0) {
        require(!ending_.empty());
        now_ns_ = std::max(now_ns_, ending_.front().end_ns);
    }
    while (!ending_.empty() && ending_.front().end_ns <= now_ns_) {
        const Placement ended = take_earliest(ending_);
        const std::uint32_t sm = ended.sm.value;
        free_slots_[sm].push_back(ended.slot);
        change_room(sm, free_slots_[sm].size() - 1);
    }

    const std::vector<std::uint32_t>& roomiest = by_room_[most_room_];
    // Real GPUs were never seen to start on SM 0.
    const std::uint64_t skipped = is_first && roomiest.size() > 1 ? 1 : 0;
    const std::uint32_t sm = roomiest[skipped + (next_random(random_) * (roomiest.size() - skipped) >> 32)];
    const Placement placement{{sm}, free_slots_[sm].back(), now_ns_, now_ns_};
    free_slots_[sm].pop_back();
    change_room(sm, free_slots_[sm].size() + 1);
    return placement;
}

void Placer::end(const Placement& placement) {
    ending_.push_back(placement);
    rise(ending_, ending_.size() - 1, placement);
}

void Placer::change_room(std::uint32_t sm, std::size_t from) {
    std::vector<std::uint32_t>& old = by_room_[from];
    old[positions_[sm]] = old.back();
    positions_[old.back()] = positions_[sm];
    old.pop_back();
    const auto room = static_cast<std::uint32_t>(free_slots_[sm].size());
    positions_[sm] = by_room_[room].size();
    by_room_[room].push_back(sm);
    most_room_ = std::max(most_room_, room);
}

}  // namespace gridlens::model
