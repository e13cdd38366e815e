#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// Says whether one access is sure to come before another on any GPU. Blocks must be run one after another.
///
/// Barriers and __syncwarp are followed exactly. Fences and atomics are followed generously, and only in a kernel that
/// has the means to order with them: an access counts as earlier if its thread signalled after it, and the other
/// thread has since seen some signal that was sent after it.
class Ordering {
public:
    /// Counts synchronisations within a block. It stops at this value, and from then on all of the block is in order.
    static constexpr std::uint32_t end_of_time = (1U << 22) - 1;

    explicit Ordering(const Job& job);

    /// The kernel has a fence, a compare-and-swap, an exchange, or an acquiring or releasing access.
    [[nodiscard]] bool has_signals() const { return has_signals_; }
    [[nodiscard]] bool has_swaps() const { return has_swaps_; }
    /// The thread has made a fence or an atomic, or its block did so before the last barrier.
    [[nodiscard]] bool has_fenced(ThreadNumber thread) const {
        return block_fenced_ || threads_[thread.value - first_thread_].fenced;
    }

    void begin_block(BlockNumber block);
    void barrier();
    void warp_barrier(std::uint32_t warp, LaneMask lanes);
    void fence(std::uint32_t warp, LaneMask lanes);
    /// A thread reads or writes a place that others may use as a flag or a lock.
    void receive(ThreadNumber thread, std::uint64_t place);
    void send(ThreadNumber thread, std::uint64_t place);

    [[nodiscard]] std::uint32_t now() const { return now_; }
    [[nodiscard]] bool in_block(ThreadNumber thread) const { return thread.value - first_thread_ < threads_.size(); }
    /// Whether the thread has passed no synchronisation since that time of this block.
    [[nodiscard]] bool undisturbed_since(ThreadNumber thread, std::uint32_t time) const {
        return time >= threads_[thread.value - first_thread_].synced_at && time >= barrier_at_;
    }

    /// Whether what `earlier` did at `time` of its own block is ordered before what `later` does now.
    [[nodiscard]] bool ordered(ThreadNumber earlier, std::uint32_t time, ThreadNumber later) const {
        if (earlier == later || (in_block(earlier) && (time < barrier_at_ || now_ == end_of_time))) return true;
        return (has_warp_barriers_ || has_signals_) && ordered_finely(earlier, time, later);
    }

private:
    /// A time that can be compared across blocks.
    using Moment = std::uint64_t;
    struct Thread {
        std::uint32_t synced_at = 0;
        bool fenced = false;
        Moment seen = 0;  ///< The latest signal that it knows of.
    };

    [[nodiscard]] static Moment moment(ThreadNumber block_start, std::uint32_t time) {
        return Moment{block_start.value} << 32 | time;
    }
    [[nodiscard]] bool ordered_finely(ThreadNumber earlier, std::uint32_t time, ThreadNumber later) const;
    void tick() { now_ += now_ < end_of_time; }

    Launch launch_;
    bool has_signals_ = false, has_swaps_ = false, has_warp_barriers_ = false, block_fenced_ = false;
    std::uint32_t first_thread_ = 0, now_ = 0, barrier_at_ = 0, any_barrier_at_ = 0;
    std::vector<Thread> threads_;  ///< Of the current block.
    /// For each thread of the block and each lane of its warp: that lane's accesses before this time are known to it.
    std::vector<std::uint32_t> known_;
    /// By thread and by block: the accesses before this time have been signalled.
    std::vector<std::uint32_t> thread_sent_, block_sent_;
    std::map<std::uint64_t, Moment> signals_;  ///< The latest at each place.
};

}  // namespace gridlens::analysis
