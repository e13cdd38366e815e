#include "model/placement.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace gridlens::model {
namespace {

constexpr auto ends_later = [](const Placement& a, const Placement& b) { return a.end_ns > b.end_ns; };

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
        std::ranges::pop_heap(ending_, ends_later);
        const std::uint32_t sm = ending_.back().sm.value;
        free_slots_[sm].push_back(ending_.back().slot);
        ending_.pop_back();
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
    std::ranges::push_heap(ending_, ends_later);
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
