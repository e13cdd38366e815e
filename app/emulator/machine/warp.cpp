#include "emulator/machine/warp.hpp"

#include <algorithm>

#include "emulator/machine/block.hpp"

namespace gridlens::emulator {
namespace {

constexpr s32 turn_budget = 1024;
/// Turns that a loop which does not poll may keep other lanes waiting at its end.
constexpr u32 full_patience = 256;

}  // namespace

Warp::Warp(Block& block, const Program& program, u32 index)
    : end_(program.ops.data() + program.ops.size()),
      index_(index),
      block_(&block),
      program_(&program),
      frames_(1),
      file_(program.register_bytes) {
    registers_ = file_.data();
    const Routine& kernel = program.routines[program.kernel];
    frames_[0].routine = &kernel;
    frames_[0].stack_bytes = kernel.stack_bytes;
    reserve_local(kernel.local_bytes);

    live_ = all_lanes;
    set_active(all_lanes);
    for (const Op& op : program.preamble) op.run(&op, *this);
}

void Warp::start(LaneMask lanes) {
    live_ = lanes;
    chain = {};
    rounds_waited = stretches_run = lines_fetched = 0;
    working = wrote = meeting_ = at_cluster_barrier = 0;
    patience_ = full_patience;
    polls_ = {};
    spinning_ = false;
    free_frames_.clear();
    for (u32 frame = 1; frame < frames_.size(); ++frame) free_frames_.push_back(frame);
    parked_count_ = frame_ = 0;
    std::ranges::fill(local_.span(), std::byte{});
    frames_[0].local_top = frames_[0].routine->local_bytes;
    park(&program_->ops[frames_[0].routine->entry], lanes, 0);
}

inline void Warp::count(Op::Beginning stretch) {
    StretchRuns& own = runs[stretch.number - 1];
    ++own.warps;
    own.lanes += active_ == all_lanes ? warp_size : std::popcount(active_);
    if (stretch.cycles == 0) return;
    chain.cycles += stretch.cycles;
    rounds_waited = (++stretches_run & stretch.runs_together) == 0 ? 0 : rounds_waited;
}

Warp::Turn Warp::run() {
    for (Group& group : std::span(parked_.data(), parked_count_)) {
        if (group.wait == Wait::next_turn) group.wait = Wait::nothing;
    }
    budget_ = spinning_ ? 0 : turn_budget;
    polled_ = false;
    Turn turn = Turn::waiting;
    while (const Op* op = pick()) {
        while (op < stop_) {
            if (op->stretch.number != 0) count(op->stretch);
            op = op->run(op, *this);
        }
        const Op* paused_at = std::exchange(paused_at_, nullptr);
        if (paused_at == nullptr) {
            if (op != end_) park(op, active_, line_of(op));
        } else if (std::exchange(spinning_, false)) {
            budget_ = turn_budget;
            park(op, active_, line_of(paused_at), Wait::next_turn);
            turn = Turn::spinning;
        } else if (polled_ || --patience_ == 0) {
            // It may be waiting in a way that does not show: the other lanes get a turn of their own.
            park(op, active_, line_of(paused_at), Wait::next_turn);
            patience_ = full_patience;
            budget_ = turn_budget;
            turn = Turn::paused;
        } else {
            park(op, active_, line_of(paused_at));
            return Turn::paused;
        }
    }
    return live_ == 0 ? Turn::exited : turn;
}

const Op* Warp::pick() {
    if (meeting_ != 0) finish_meetings();
    const std::span groups(parked_.data(), parked_count_);
    const Group* best = nullptr;
    for (const Group& group : groups) {
        if (group.wait != Wait::nothing) continue;
        if (best == nullptr || (group.frame == best->frame ? group.op < best->op
                                                           : frames_[group.frame].depth > frames_[best->frame].depth)) {
            best = &group;
        }
    }
    if (best == nullptr) return nullptr;

    const Op* op = best->op;
    frame_ = best->frame;
    stop_ = end_;
    LaneMask lanes = 0;
    parked_count_ = 0;
    for (const Group& group : groups) {
        if (group.wait == Wait::nothing && group.frame == frame_) {
            if (group.op == op) {
                lanes |= group.lanes;
                continue;
            }
            stop_ = std::min(stop_, group.op);
        }
        parked_[parked_count_++] = group;
    }
    set_active(lanes);
    return op;
}

void Warp::park(const Op* op, LaneMask lanes, int line, Wait wait, u32 barrier) {
    for (Group& group : std::span(parked_.data(), parked_count_)) {
        if (group.op == op && group.frame == frame_ && group.wait == wait && group.barrier == barrier) {
            group.lanes |= lanes;
            return;
        }
    }
    parked_[parked_count_++] = {op, lanes, frame_, line, wait, static_cast<u8>(barrier)};
}

void Warp::pause(const Op* from) {
    paused_at_ = from;
    stop_ = program_->ops.data();
}

void Warp::send(const Op* from, const Op* to, LaneMask lanes) {
    park(to, lanes, line_of(from));
    stop_ = std::min(stop_, to);
    set_active(active_ & ~lanes);
}

const Op* Warp::exit(const Op* op) {
    if (Observer* observer = block_->observer()) observer->exited(step(op, active_));
    live_ &= ~active_;
    return end_;
}

void Warp::polled(const Op* op, u64 seen) {
    polled_ = true;
    u64& last = polls_[op->site % polls_.size()];
    seen = seen * 0x9e37'79b9'7f4a'7c15 + (u64{op->site} << 32 | active_);
    if (std::exchange(last, seen) != seen) return;
    spinning_ = true;
    budget_ = 0;
}

const Op* Warp::wait_at_barrier(const Op* op, u32 barrier) {
    park(op + 1, active_, line_of(op), Wait::barrier, barrier);
    return end_;
}

void Warp::pass_barrier(u32 barrier) {
    for (Group& group : std::span(parked_.data(), parked_count_)) {
        if (group.wait == Wait::barrier && group.barrier == barrier) group.wait = Wait::nothing;
    }
}

const Op* Warp::meet(const Op* op) {
    const LaneMask absent = resting_;
    if (absent == 0 || (active_ & lanes_where([&](u32 lane) { return (members[lane] & absent) != 0; })) == 0) {
        tell_meeting(op, active_);
        return op->inner(op, *this);
    }
    meeting_ |= active_;
    park(op, active_, line_of(op), Wait::members);
    return end_;
}

void Warp::finish_meetings() {
    LaneMask ready = 0;
    for_each_lane(meeting_, [&](u32 lane) {
        const LaneMask agreeing = meeting_ & lanes_where([&](u32 other) { return members[other] == members[lane]; });
        if ((members[lane] & live_ & ~agreeing) == 0) ready |= lane_bit[lane];
    });
    if (ready == 0) return;
    meeting_ &= ~ready;

    // Every lane takes its result now, before any can offer another value.
    const std::array<Group, warp_size> before = parked_;
    bool told = false;
    for (const Group& group : std::span(before.data(), std::exchange(parked_count_, 0))) {
        frame_ = group.frame;
        const LaneMask met = group.lanes & ready;
        if (met != group.lanes) park(group.op, group.lanes & ~met, group.line, group.wait, group.barrier);
        if (met == 0) continue;
        if (!std::exchange(told, true)) tell_meeting(group.op, ready);
        set_active(met);
        park(group.op->inner(group.op, *this), met, group.line);
    }
}

void Warp::tell_meeting(const Op* op, LaneMask lanes) const {
    Observer* observer = block_->observer();
    while (observer != nullptr && lanes != 0) {
        const LaneMask named = members[first_lane(lanes)];
        const LaneMask together = lanes & lanes_where([&](u32 lane) { return members[lane] == named; });
        observer->warp_sync(step(op, together), static_cast<WarpSync>(op->immediate), named);
        lanes &= ~together;
    }
}

bool Warp::can_run() const {
    return std::ranges::any_of(std::span(parked_.data(), parked_count_),
                               [](const Group& group) { return group.wait <= Wait::next_turn; });
}

std::pair<int, LaneMask> Warp::stuck_at() const {
    const auto rank = [&](const Group& group) {
        const int order = group.wait == Wait::next_turn ? 0 : group.wait == Wait::nothing ? 1 : 2;
        return std::tuple(order, ~frames_[group.frame].depth, group.op);
    };
    const Group& first = *std::ranges::min_element(parked_.data(), parked_.data() + parked_count_, {}, rank);
    return {first.line, first.lanes};
}

}  // namespace gridlens::emulator
