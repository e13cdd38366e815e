#include "analysis/races/ordering.hpp"

#include <algorithm>
#include <array>

#include "analysis/code_traits.hpp"

namespace gridlens::analysis {
namespace {

constexpr SignalPlace shared_places = SignalPlace{1} << 63;

}  // namespace

void Ordering::Listener::add(const Listener& more) {
    heard.add(more.heard);
    unfenced.add(more.unfenced);
}

Ordering::Ordering(const Job& job, bool supposing_fences, SignalBook& book)
    : launch_(job.launch),
      supposing_fences_(supposing_fences),
      has_signals_(supposing_fences),
      block_size_(launch_.threads_per_block()),
      threads_(block_size_),
      book_(book) {
    job.module->for_each_instruction(job.entry(), [&](const ptx::Instruction& instruction) {
        has_signals_ |= instruction.opcode == "membar" || instruction.opcode == "fence" ||
                        instruction.opcode == "mbarrier" || instruction.has("acquire") || instruction.has("release") ||
                        instruction.has("acq_rel");
    });
}

void Ordering::begin_block(BlockNumber block) {
    first_thread_ = block.value * block_size_;
    now_ = barrier_at_ = any_barrier_at_ = 0;
    if (has_warp_barriers_ || has_signals_) std::ranges::fill(threads_, Thread{});
    has_warp_barriers_ = false;
    block_ = {};
    block_fenced_ = {};
    book_.forget_places_from(shared_places);
}

void Ordering::barrier() {
    tick();
    barrier_at_ = any_barrier_at_ = now_;
    if (!has_signals_) return;
    for (Thread& thread : threads_) {
        block_.add(std::exchange<Listener>(thread, {}));
        block_fenced_ = later_of(block_fenced_, thread.own);
    }
}

void Ordering::warp_barrier(std::uint32_t warp, LaneMask lanes) {
    if (!std::exchange(has_warp_barriers_, true)) known_.assign(threads_.size() * warp_size, 0);
    tick();
    any_barrier_at_ = now_;
    // The lanes pool what they know, so that order carries from one group of lanes to the next.
    std::array<std::uint32_t, warp_size> pooled{};
    Listener together;
    Fenced fenced;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const std::uint32_t thread = warp * warp_size + lane;
        for (std::uint32_t other = 0; other < warp_size; ++other)
            pooled[other] = std::max(pooled[other], known_[thread * warp_size + other]);
        pooled[lane] = now_;
        if (!has_signals_) return;
        together.add(threads_[thread]);
        fenced = later_of(fenced, threads_[thread].own);
    });
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const std::uint32_t thread = warp * warp_size + lane;
        std::ranges::copy(pooled, &known_[thread * warp_size]);
        threads_[thread].synced_at = now_;
        if (!has_signals_) return;
        threads_[thread].add(together);
        threads_[thread].others = later_of(threads_[thread].others, fenced);
    });
}

void Ordering::publish(Thread& thread, emulator::Scope scope) {
    const bool wide = scope == emulator::Scope::device;
    thread.synced_at = now_;
    thread.own = later_of(thread.own, {now_, wide ? now_ : 0});
    thread.others = later_of(thread.others, {any_barrier_at_, wide ? any_barrier_at_ : 0});
}

void Ordering::fence(std::uint32_t warp, LaneMask lanes, emulator::Scope scope) {
    tick();
    for_each_lane(lanes, [&](std::uint32_t lane) {
        Thread& thread = threads_[warp * warp_size + lane];
        publish(thread, scope);
        thread.heard.add(std::exchange(thread.unfenced, {}));
        thread.heard.add(block_.unfenced);
    });
}

SignalPlace Ordering::place_of(const MemoryAccess& access, std::uint32_t lane) const {
    const bool shared = access.space == ptx::Space::shared;
    const std::uint32_t owner = access.owner ? access.owner->value * block_size_ : first_thread_;
    return (shared ? shared_places : 0) | SignalPlace{shared ? owner : access.allocation} << 32 | access.offsets[lane];
}

void Ordering::receive(const MemoryAccess& access, std::uint32_t lane) {
    const Heard* there = book_.at(place_of(access, lane));
    if (!there) return;
    Thread& thread = threads_[access.step.warp * warp_size + lane];
    const bool acquires =
        access.ordering == emulator::Ordering::acquire || access.ordering == emulator::Ordering::acquire_release;
    (access.swap == emulator::Swap::none || acquires || supposing_fences_ ? thread.heard : thread.unfenced).add(*there);
}

void Ordering::send(const MemoryAccess& access, std::uint32_t lane) {
    if (access.swap == emulator::Swap::compare && !std::ranges::equal(access.before(lane), access.stored(lane))) return;
    const ThreadNumber sender{first_thread_ + access.step.warp * warp_size + lane};
    Thread& thread = threads_[sender.value - first_thread_];
    if (supposing_fences_ || access.ordering >= emulator::Ordering::release) {
        tick();
        publish(thread, supposing_fences_ ? emulator::Scope::device : access.scope);
    }
    Heard heard = thread.heard;
    heard.add(block_.heard);
    book_.send(place_of(access, lane), heard, sender, thread.own, launch_.block_of(sender),
               later_of(thread.others, block_fenced_));
}

bool Ordering::ordered_finely(ThreadNumber earlier, std::uint32_t time, ThreadNumber later, bool uncached) const {
    const std::uint32_t from = earlier.value - first_thread_, to = later.value - first_thread_;
    const bool same_warp = in_block(earlier) && from / warp_size == to / warp_size;
    if (has_warp_barriers_ && same_warp && time < known_[to * warp_size + from % warp_size]) return true;
    if (!has_signals_) return false;
    const auto tells = [&](const Heard& heard) {
        return book_.tells_of(heard, earlier, launch_.block_of(earlier), std::min(time, end_of_time - 1),
                              in_block(earlier));
    };
    const auto has_heard = [&](const Listener& listener) {
        return tells(listener.heard) || (uncached && tells(listener.unfenced));
    };
    return has_heard(threads_[to]) || has_heard(block_);
}

}  // namespace gridlens::analysis
