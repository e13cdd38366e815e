#include "analysis/ordering.hpp"

#include <algorithm>
#include <array>

namespace gridlens::analysis {

Ordering::Ordering(const Job& job) : launch_(job.launch), threads_(launch_.threads_per_block()) {
    for (const ptx::Function* function : job.module->reachable_from(job.entry())) {
        for (const ptx::Statement& statement : function->body) {
            const auto* instruction = std::get_if<ptx::Instruction>(&statement);
            if (!instruction) continue;
            has_swaps_ |= instruction->has("cas") || instruction->has("exch");
            has_signals_ |= instruction->opcode == "membar" || instruction->opcode == "fence" ||
                            instruction->has("acquire") || instruction->has("release") || instruction->has("acq_rel");
        }
    }
    has_signals_ |= has_swaps_;
    if (!has_signals_) return;
    thread_sent_.resize(launch_.threads());
    block_sent_.resize(launch_.blocks());
}

void Ordering::begin_block(BlockNumber block) {
    first_thread_ = block.value * launch_.threads_per_block();
    now_ = barrier_at_ = any_barrier_at_ = 0;
    if (has_warp_barriers_ || has_signals_) std::ranges::fill(threads_, Thread{});
    has_warp_barriers_ = block_fenced_ = false;
}

void Ordering::barrier() {
    tick();
    barrier_at_ = any_barrier_at_ = now_;
    if (!has_signals_) return;
    const Moment seen = std::ranges::max(threads_, {}, &Thread::seen).seen;
    for (Thread& thread : threads_) {
        thread.seen = seen;
        block_fenced_ |= thread.fenced;
    }
}

void Ordering::warp_barrier(std::uint32_t warp, LaneMask lanes) {
    if (!std::exchange(has_warp_barriers_, true)) known_.assign(threads_.size() * warp_size, 0);
    tick();
    any_barrier_at_ = now_;
    // The lanes pool what they know, so that order carries from one group of lanes to the next.
    std::array<std::uint32_t, warp_size> pooled{};
    Moment seen = 0;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const std::uint32_t thread = warp * warp_size + lane;
        for (std::uint32_t other = 0; other < warp_size; ++other)
            pooled[other] = std::max(pooled[other], known_[thread * warp_size + other]);
        pooled[lane] = now_;
        seen = std::max(seen, threads_[thread].seen);
    });
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const std::uint32_t thread = warp * warp_size + lane;
        std::ranges::copy(pooled, &known_[thread * warp_size]);
        threads_[thread].seen = seen;
        threads_[thread].synced_at = now_;
    });
}

void Ordering::fence(std::uint32_t warp, LaneMask lanes) {
    for_each_lane(lanes, [&](std::uint32_t lane) { threads_[warp * warp_size + lane].fenced = has_signals_; });
}

void Ordering::receive(ThreadNumber thread, std::uint64_t place) {
    const auto signal = signals_.find(place);
    Moment& seen = threads_[thread.value - first_thread_].seen;
    if (signal != signals_.end()) seen = std::max(seen, signal->second);
}

void Ordering::send(ThreadNumber thread, std::uint64_t place) {
    tick();
    threads_[thread.value - first_thread_].synced_at = thread_sent_[thread.value] = now_;
    block_sent_[launch_.block_of(thread).value] = any_barrier_at_;
    signals_[place] = moment({first_thread_}, now_);
}

bool Ordering::ordered_finely(ThreadNumber earlier, std::uint32_t time, ThreadNumber later) const {
    const std::uint32_t from = earlier.value - first_thread_, to = later.value - first_thread_;
    const bool same_warp = in_block(earlier) && from / warp_size == to / warp_size;
    if (has_warp_barriers_ && same_warp && time < known_[to * warp_size + from % warp_size]) return true;
    if (!has_signals_) return false;
    const BlockNumber block = launch_.block_of(earlier);
    const bool sent = time == end_of_time || time < std::max(thread_sent_[earlier.value], block_sent_[block.value]);
    return sent &&
           threads_[to].seen > moment({block.value * launch_.threads_per_block()}, std::min(time, end_of_time - 1));
}

}  // namespace gridlens::analysis
