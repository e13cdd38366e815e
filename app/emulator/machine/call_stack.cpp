#include <algorithm>

#include "emulator/machine/block.hpp"

// The part of Warp that makes calls. Each routine has registers of its own, so only recursion saves any.
namespace gridlens::emulator {
namespace {

constexpr u32 deepest_call = 4096;

std::span<std::byte> registers_of(const Routine& routine, std::byte* file) {
    constexpr auto first = static_cast<std::size_t>(Width::doubleword);
    return {file + routine.rows[first], file + routine.rows[0] + routine.row_count[0] * row_bytes(Width::predicate)};
}

template <typename T>
void restore_rows(const Routine& routine, Width width, const std::byte*& saved, const Warp& warp) {
    const auto kind = static_cast<std::size_t>(width);
    for (u32 i = 0; i < routine.row_count[kind]; ++i, saved += row_bytes(width)) {
        T* row = warp.row<T>(routine.rows[kind] + i * row_bytes(width));
        for_each_lane(warp.active(), [&](u32 lane) { row[lane] = load_as<T>(saved + lane * sizeof(T)); });
    }
}

}  // namespace

const Op* Warp::call(const Op* op, const Routine& routine) {
    const u32 local_base = round_up(frame().local_top, routine.local_align);
    if (frame().depth == deepest_call || local_base + routine.local_bytes > most_local_bytes) return nullptr;
    const u32 stack_bytes = frame().stack_bytes + routine.stack_bytes;
    u32 outer = frame_;
    while (outer != 0 && frames_[outer].routine != &routine) outer = frames_[outer].parent;
    const bool recursive = outer != 0;
    if (recursive && stack_bytes > program_->stack_limit) return nullptr;
    if (recursive && block_->observer() != nullptr) block_->observer()->recursed(step(op, active_), stack_bytes);
    reserve_local(local_base + routine.local_bytes);

    if (free_frames_.empty()) {
        free_frames_.push_back(frames_.size());
        frames_.emplace_back();
    }
    const u32 index = free_frames_.back();
    free_frames_.pop_back();
    Frame& callee = frames_[index];
    callee.routine = &routine;
    callee.parent = frame_;
    callee.depth = frame().depth + 1;
    callee.call = op;
    callee.lanes = active_;
    callee.line = line_of(op);
    callee.path = (frame().path + op->site) * 0x9e37'79b9'7f4a'7c15;
    callee.local_base = local_base;
    callee.local_top = local_base + routine.local_bytes;
    callee.stack_bytes = stack_bytes;
    callee.saved.clear();
    if (recursive) {
        const std::span<const std::byte> own = registers_of(routine, registers_);
        callee.saved.assign(own.begin(), own.end());
    }

    frame_ = index;
    stop_ = end_;
    // Recursion can go on for ever without a backward branch.
    if (!callee.saved.empty() && --budget_ <= 0) pause(op);
    return &program_->ops[routine.entry];
}

const Op* Warp::return_from_call() {
    Frame& callee = frames_[frame_];
    if (!callee.saved.empty()) {
        const Routine& routine = *callee.routine;
        const std::byte* saved = callee.saved.data();
        restore_rows<u64>(routine, Width::doubleword, saved, *this);
        restore_rows<u32>(routine, Width::word, saved, *this);
        for (u32 at = 0; at < routine.row_count[0] * sizeof(LaneMask); at += sizeof(LaneMask)) {
            set_predicate(routine.rows[0] + at, load_as<LaneMask>(saved + at));
        }
    }
    callee.lanes &= ~active_;
    if (callee.lanes == 0) free_frames_.push_back(frame_);
    frame_ = callee.parent;
    if (parked_count_ == 0) return callee.call + 1;
    park(callee.call + 1, active_, callee.line);
    return end_;
}

std::optional<u32> Warp::grow_frame(u64 bytes, u32 align) {
    const u64 start = round_up<u64>(frame().local_top, align);
    if (bytes > most_local_bytes || start + bytes > most_local_bytes) return std::nullopt;
    reserve_local(frames_[frame_].local_top = start + bytes);
    return start;
}

void Warp::reserve_local(u32 bytes) {
    if (bytes <= local_stride_) return;
    const u32 stride = round_up(std::max(bytes, 2 * local_stride_), 32U);
    Bytes larger(std::size_t{stride} * warp_size);
    for (u32 lane = 0; lane < warp_size; ++lane) {
        std::copy_n(local_.data() + lane * local_stride_, local_stride_, larger.data() + lane * stride);
    }
    local_ = std::move(larger);
    local_stride_ = stride;
}

}  // namespace gridlens::emulator
