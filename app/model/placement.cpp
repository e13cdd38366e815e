#include "model/placement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/error.hpp"

namespace gridlens::model {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// SplitMix64, whose sequence is the same with every standard library.
std::uint32_t next_random(std::uint64_t& state) {
    std::uint64_t mixed = state += 0x9e37'79b9'7f4a'7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58'476d'1ce4'e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d0'49bb'1331'11eb;
    return mixed >> 32;
}

/// By how much queueing stretches a busy time, where `groups` each want one server for this share of their time.
/// It is 1 for a lone group, and with many makes their busy times add up (Schweitzer's mean value analysis).
double stretch_of(double groups, double eagerness) {
    if (eagerness <= 0) return 1;
    const double waiting = (1 - eagerness) / eagerness, excess = groups - waiting;
    return std::max((excess + std::sqrt(excess * excess + 4 * waiting)) / 2, 1.0);
}

}  // namespace

Placer::Placer(const Device& device, std::uint32_t blocks_per_sm, std::uint32_t seed, OnEnd on_end,
               std::uint32_t blocks_per_cluster)
    : launch_ns_(device.rates.launch_ns),
      block_start_ns_(device.rates.block_start_ns),
      on_end_(std::move(on_end)),
      sms_(device.sms),
      by_room_(blocks_per_sm + 1),
      most_room_(blocks_per_sm),
      ends_(std::size_t{2} * std::bit_ceil(device.sms), {never, 0}),
      random_(seed),
      blocks_per_cluster_(blocks_per_cluster) {
    require(device.sms > 0 && blocks_per_sm > 0);
    for (std::uint32_t number = 0; number < device.sms; ++number) {
        Sm& sm = sms_[number];
        sm.free_slots.resize(blocks_per_sm);
        std::iota(sm.free_slots.rbegin(), sm.free_slots.rend(), 0);
        sm.position = number;
        by_room_.back().push_back(number);
    }
}

std::uint32_t Placer::choose_sm() {
    const bool is_first = !std::exchange(any_placed_, true);
    if (!is_first) now_ns_ += block_start_ns_;
    while (most_room_ > 0 && by_room_[most_room_].empty()) --most_room_;
    if (most_room_ == 0) {
        require(ends_[1].ns != never);
        now_ns_ = std::max(now_ns_, ends_[1].ns);
    }
    while (ends_[1].ns <= now_ns_) end_earliest();

    const std::vector<std::uint32_t>& roomiest = by_room_[most_room_];
    // Real GPUs were never seen to start on SM 0.
    const std::uint64_t skipped = is_first && roomiest.size() > 1 ? 1 : 0;
    return roomiest[skipped + (next_random(random_) * (roomiest.size() - skipped) >> 32)];
}

void Placer::choose_for_cluster() {
    if (std::exchange(any_placed_, true)) now_ns_ += block_start_ns_ * blocks_per_cluster_;
    const auto count = static_cast<std::uint32_t>(sms_.size());
    const auto group_of = [&](std::uint32_t sm) { return group_of_sm(sm, count); };
    std::vector<std::size_t> room(count), group_room(sm_groups(count));
    for (;; now_ns_ = ends_[1].ns) {
        require(now_ns_ != never);
        while (ends_[1].ns <= now_ns_) end_earliest();
        std::ranges::fill(group_room, 0);
        for (std::uint32_t sm = 0; sm < count; ++sm) group_room[group_of(sm)] += room[sm] = sms_[sm].free_slots.size();
        if (std::ranges::max(group_room) >= blocks_per_cluster_) break;
    }
    // The group of the roomiest SM, among those that have room for all.
    const std::uint32_t start = next_random(random_) % count & ~1U;
    const auto roomiest = [&](const auto& may_take) {
        std::optional<std::uint32_t> best;
        const auto rank = [&](std::uint32_t sm) { return std::pair(-std::ranges::count(promised_, sm), room[sm]); };
        for (std::uint32_t step = 0; step < count; ++step) {
            const std::uint32_t sm = (start + step) % count;
            if (room[sm] > 0 && may_take(group_of(sm)) && (!best || rank(sm) > rank(*best))) best = sm;
        }
        return *best;
    };
    const std::uint32_t chosen =
        group_of(roomiest([&](std::uint32_t group) { return group_room[group] >= blocks_per_cluster_; }));
    while (promised_.size() < blocks_per_cluster_) {
        promised_.insert(promised_.begin(), roomiest([&](std::uint32_t group) { return group == chosen; }));
        --room[promised_.front()];
    }
}

Placement Placer::place() {
    if (promised_.empty()) blocks_per_cluster_ > 1 ? choose_for_cluster() : promised_.push_back(choose_sm());
    const std::uint32_t sm = promised_.back();
    promised_.pop_back();
    std::vector<std::uint32_t>& free_slots = sms_[sm].free_slots;
    const Placement placement{
        {sm}, free_slots.back(), any_ended_ ? static_cast<std::uint64_t>(launch_ns_ + now_ns_) : 0};
    free_slots.pop_back();
    change_room(sm, free_slots.size() + 1);
    return placement;
}

void Placer::run(BlockNumber block, const Placement& placement, const Demand& demand) {
    const double busy_ns = demand.busy_ns / demand.groups, waiting_ns = std::max(demand.waiting_ns, 1.0);
    sms_[placement.sm.value].residents.push_back(
        {block, placement.slot, demand.groups, waiting_ns, busy_ns, demand.busy_ns / (waiting_ns + busy_ns)});
    share_out(placement.sm.value, now_ns_);
}

void Placer::finish() {
    while (ends_[1].ns != never) end_earliest();
}

void Placer::end_earliest() {
    const auto [ns, number] = ends_[1];
    Sm& sm = sms_[number];
    const auto ended = std::ranges::min_element(sm.residents, {}, &Resident::left_ns);
    if (on_end_) on_end_(ended->block, static_cast<std::uint64_t>(launch_ns_ + ns));
    sm.free_slots.push_back(ended->slot);
    *ended = sm.residents.back();
    sm.residents.pop_back();
    change_room(number, sm.free_slots.size() - 1);
    any_ended_ = true;
    share_out(number, ns);
}

void Placer::share_out(std::uint32_t number, double now_ns) {
    Sm& sm = sms_[number];
    const double passed = now_ns - std::exchange(sm.as_of_ns, now_ns);
    double groups = 0, eagerness = 0, soonest = never;
    for (const Resident& resident : sm.residents) {
        groups += resident.groups;
        eagerness += resident.eagerness;
    }
    const double stretch = groups > 0 ? stretch_of(groups, eagerness / groups) : 1;
    for (Resident& resident : sm.residents) {
        const double pace = resident.waiting_ns + stretch * resident.busy_ns;
        const double before = std::exchange(resident.pace_ns, pace);
        resident.left_ns = before == 0 ? pace : std::max(resident.left_ns - passed, 0.0) * (pace / before);
        soonest = std::min(soonest, resident.left_ns);
    }
    std::size_t node = ends_.size() / 2 + number;
    ends_[node] = {now_ns + soonest, number};
    for (node /= 2; node > 0; node /= 2) ends_[node] = ends_[2 * node + (ends_[2 * node + 1].ns < ends_[2 * node].ns)];
}

void Placer::change_room(std::uint32_t number, std::size_t from) {
    Sm& sm = sms_[number];
    std::vector<std::uint32_t>& old = by_room_[from];
    old[sm.position] = old.back();
    sms_[old.back()].position = sm.position;
    old.pop_back();
    const auto room = static_cast<std::uint32_t>(sm.free_slots.size());
    sm.position = by_room_[room].size();
    by_room_[room].push_back(number);
    most_room_ = std::max(most_room_, room);
}

}  // namespace gridlens::model
