#pragma once

#include <cstdint>
#include <vector>

#include "analysis/check.hpp"
#include "analysis/races/signal_book.hpp"

namespace gridlens::analysis {

/// Says whether one access is sure to come before another on any GPU: by a barrier, a __syncwarp, or a signal.
///
/// A signal is an atomic, or a volatile store, that follows a fence of a wide enough scope. Whoever then reads that
/// place comes after what the fence made visible. Whoever takes a lock, by a swap, needs a fence of its own as well.
/// Signals reach only blocks that the same worker runs later.
class Ordering {
public:
    /// Counts synchronisations within a block. It stops at this value, and from then on all of the block is in order.
    static constexpr std::uint32_t end_of_time = (1U << 22) - 1;

    /// `supposing_fences` judges the kernel as if every signal had its fences, to learn whether they are what it lacks.
    Ordering(const Job& job, bool supposing_fences, SignalBook& book);

    /// The kernel has a fence, or an acquiring or releasing access.
    [[nodiscard]] bool has_signals() const { return has_signals_; }
    /// Whether a volatile store is a signal. With no fence before it, it is the old warp-synchronous mistake.
    [[nodiscard]] bool can_signal(ThreadNumber thread, ptx::Space space) const {
        return (supposing_fences_ && space != ptx::Space::shared) || block_fenced_ != Fenced{} ||
               threads_[thread.value - first_thread_].own != Fenced{};
    }

    void begin_block(BlockNumber block);
    void barrier();
    void warp_barrier(std::uint32_t warp, LaneMask lanes);
    void fence(std::uint32_t warp, LaneMask lanes, emulator::Scope scope);
    /// One lane's atomic, volatile or ordered access reads or writes its place.
    void receive(const MemoryAccess& access, std::uint32_t lane);
    void send(const MemoryAccess& access, std::uint32_t lane);

    [[nodiscard]] std::uint32_t now() const { return now_; }
    [[nodiscard]] bool in_block(ThreadNumber thread) const { return thread.value - first_thread_ < block_size_; }
    /// Whether a barrier of this block has come since that time.
    [[nodiscard]] bool is_past(std::uint32_t time) const { return time < barrier_at_; }
    /// Whether the thread has passed no synchronisation since that time of this block.
    [[nodiscard]] bool undisturbed_since(ThreadNumber thread, std::uint32_t time) const {
        return time >= threads_[thread.value - first_thread_].synced_at && time >= barrier_at_;
    }
    /// Whether what `earlier` did at `time` of its own block is ordered before what `later` does now. An `uncached`
    /// access, volatile or atomic, sees what a lock protects even without a fence after taking it.
    [[nodiscard]] bool ordered(ThreadNumber earlier, std::uint32_t time, ThreadNumber later, bool uncached) const {
        if (earlier == later || (in_block(earlier) && (is_past(time) || now_ == end_of_time))) return true;
        return (has_warp_barriers_ || has_signals_) && ordered_finely(earlier, time, later, uncached);
    }

private:
    struct Listener {
        Heard heard;
        Heard unfenced;  ///< By a swap, and with no fence since.

        void add(const Listener& more);
    };
    struct Thread : Listener {
        std::uint32_t synced_at = 0;
        Fenced own, others;  ///< Its own accesses, and its block's before the last barrier before its fence.
    };

    [[nodiscard]] bool ordered_finely(ThreadNumber earlier, std::uint32_t time, ThreadNumber later,
                                      bool uncached) const;
    [[nodiscard]] SignalPlace place_of(const MemoryAccess& access, std::uint32_t lane) const;
    void publish(Thread& thread, emulator::Scope scope);
    void tick() { now_ += now_ < end_of_time; }

    Launch launch_;
    bool supposing_fences_, has_signals_, has_warp_barriers_ = false;
    std::uint32_t block_size_, first_thread_ = 0, now_ = 0, barrier_at_ = 0, any_barrier_at_ = 0;
    std::vector<Thread> threads_;  ///< Of the current block.
    /// For each thread of the block and each lane of its warp: that lane's accesses before this time are known to it.
    std::vector<std::uint32_t> known_;
    /// What barriers have spread through the block.
    Listener block_;
    Fenced block_fenced_;
    SignalBook& book_;
};

}  // namespace gridlens::analysis
