#include "emulator/machine/block.hpp"

#include <algorithm>
#include <string_view>

namespace gridlens::emulator {
namespace {

/// Rounds of spinning between looks at the registers; a multiple of the rounds that one spin may take.
constexpr u32 spins_per_look = 12;

}  // namespace

Block::Block(Machine& machine, Cluster& cluster, Log& log, Meter* meter)
    : machine_(machine),
      cluster_(cluster),
      log_(log),
      meter_(meter),
      shared_(reserved_shared_bytes + machine.program.shared.bytes) {
    const u32 count = machine.job.launch.warps_per_block();
    tally.runs.resize(machine.program.stretches.size());
    warps_.reserve(count);
    for (u32 index = 0; index < count; ++index) {
        Warp& warp = warps_.emplace_back(*this, machine.program, index);
        warp.runs = tally.runs.data();
        if (meter != nullptr) warp.sites = meter->sites();
    }
}

void Block::start(BlockNumber number, const model::Placement& placement, Observer* observer) {
    observer_ = observer;
    const Launch& launch = machine_.job.launch;
    number_ = number;
    index_ = launch.grid.position(number.value);
    live_threads_ = launch.threads_per_block();
    first_thread_ = number.value * live_threads_;
    placement_ = placement;
    tally.block = number;
    tally.work = {};
    tally.samples.clear();
    spins_ = 0;
    fingerprint_ = 0;
    still_ = false;
    for_each_lane(std::exchange(barriers_in_use_, 0), [&](u32 id) { barriers_[id] = {}; });
    // A GPU leaves what was there. Zeros make a kernel that reads them repeatable.
    std::ranges::fill(machine_.program.uses_reserved_shared ? shared_.span() : shared(), std::byte{});
    for (Warp& warp : warps_) {
        warp.start(all_lanes >> (warp_size - std::min(warp_size, live_threads_ - warp.index() * warp_size)));
    }
    if (observer_ == nullptr) return;
    observer_->enter(number);
    observer_->block_begin(number, shared());
}

Block::State Block::advance() {
    if (observer_ != nullptr) observer_->enter(number_);
    bool moved = false, spun = false;
    for (Warp& warp : warps_) {
        const LaneMask live = warp.live();
        if (live == 0) continue;
        const Warp::Turn turn = warp.run();
        if (warp.live() != live) live_threads_ -= std::popcount(live & ~warp.live());
        moved |= turn == Warp::Turn::paused;
        spun |= turn == Warp::Turn::spinning;
        for_each_lane(barriers_in_use_, [&](u32 id) {
            if (!is_complete(barriers_[id])) return;
            release(id);
            moved = true;
        });
    }
    if (live_threads_ == 0) {
        close_tally();
        if (observer_ != nullptr) observer_->block_end(true);
        return State::finished;
    }
    if (!spun) return moved ? State::running : State::deadlocked;
    if (++spins_ % spins_per_look == 0) still_ = stands_still();
    return still_ ? State::spinning : State::running;
}

bool Block::stands_still() {
    u64 fingerprint = 0;
    for (const Warp& warp : warps_) {
        const std::span<const std::byte> bytes = warp.registers();
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        fingerprint = fingerprint * 31 + std::hash<std::string_view>{}(text);
    }
    return std::exchange(fingerprint_, fingerprint) == fingerprint;
}

void Block::abandon(bool deadlocked) {
    // Warps that only wait for a stuck one are not the cause.
    const bool some_run = std::ranges::any_of(warps_, &Warp::can_run);
    for (const Warp& warp : warps_) {
        if (warp.live() == 0 || (some_run && !warp.can_run())) continue;
        const auto [line, lanes] = warp.stuck_at();
        log_.add({.kind = FindingKind::timeout,
                  .line = line,
                  .count = static_cast<u64>(std::popcount(lanes)),
                  .thread = thread(warp, first_lane(lanes)),
                  .deadlock = deadlocked});
    }
    close_tally();
    if (observer_ == nullptr) return;
    observer_->enter(number_);
    observer_->block_end(false);
}

void Block::close_tally() {
    for (const Warp& warp : warps_) tally.work.chain.include(warp.chain);
    for (std::size_t i = 0; i < tally.runs.size(); ++i) {
        if (const u64 runs = tally.runs[i].warps)
            tally.work.pipes.add(machine_.program.stretches[i].pipes, static_cast<double>(runs));
    }
    if (meter_ != nullptr) meter_->end_block(tally);
    std::ranges::fill(tally.runs, StretchRuns{});
}

void Block::arrive(const Warp& warp, u32 barrier, u32 threads, u32 votes) {
    Barrier& state = barriers_[barrier];
    barriers_in_use_ |= 1U << barrier;
    state.arrived += std::popcount(warp.active() & ~state.lanes[warp.index()]);
    state.lanes[warp.index()] |= warp.active();
    state.expected = threads;
    state.votes += votes;
}

std::pair<u32, u32> Block::cluster_arrivals() const {
    u32 arrived = 0;
    for (const Warp& warp : warps_) arrived += std::popcount(warp.at_cluster_barrier & warp.live());
    return {arrived, live_threads_ - arrived};
}

void Block::pass_cluster_barrier(const model::Chain& latest) {
    tally.work.has_barrier = true;
    still_ = false;
    for (Warp& warp : warps_) {
        warp.at_cluster_barrier = 0;
        warp.chain.include(latest);
        warp.pass_barrier(Observer::cluster_barrier);
    }
    if (observer_ == nullptr) return;
    observer_->enter(number_);
    observer_->barrier_release(Observer::cluster_barrier);
}

bool Block::is_complete(const Barrier& barrier) const {
    if (barrier.expected == 0) return barrier.arrived >= live_threads_;
    // The hardware counts whole warps, whatever number of their lanes have exited.
    u32 whole = 0;
    bool everyone = true;
    for (const Warp& warp : warps_) {
        const LaneMask arrived = barrier.lanes[warp.index()];
        const bool none_missing = (warp.live() & ~arrived) == 0;
        if (none_missing && arrived != 0) whole += warp_size;
        everyone &= none_missing;
    }
    return everyone || whole >= barrier.expected;
}

void Block::release(u32 id) {
    Barrier& barrier = barriers_[id];
    tally.work.has_barrier = true;
    model::Chain latest;
    for (const Warp& warp : warps_) {
        if (barrier.lanes[warp.index()] != 0) latest.include(warp.chain);
    }
    for (Warp& warp : warps_) {
        if (barrier.lanes[warp.index()] == 0) continue;
        warp.chain = latest;
        warp.barrier_votes = barrier.votes;
        warp.barrier_voters = barrier.arrived;
        warp.pass_barrier(id);
    }
    barrier = {};
    barriers_in_use_ &= ~(1U << id);
    if (observer_ != nullptr) observer_->barrier_release(id);
}

}  // namespace gridlens::emulator
