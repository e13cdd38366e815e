#include "analysis/barriers.hpp"

#include <fmt/format.h>

#include "engine/wording.hpp"

namespace gridlens::analysis {

void Barriers::block_begin(BlockNumber /*block*/, std::span<const std::byte> /*shared*/) { seat() = {}; }

void Barriers::barrier_arrive(const WarpStep& step, std::uint32_t barrier, std::uint32_t threads) {
    if (threads != 0 || seat().diverged) return;
    const Arrival arrival{first_of(step.warp, step.active), step.site, step.line};
    auto& [first, other] = seat().waiting.try_emplace(barrier, arrival, std::nullopt).first->second;
    if (first.site != arrival.site && !other) other = arrival;
}

void Barriers::exited(const WarpStep& step) {
    if (!seat().gone) seat().gone = first_of(step.warp, step.active);
    seat().gone_count += std::popcount(step.active);
}

void Barriers::barrier_release(std::uint32_t barrier) {
    const auto released = seat().waiting.extract(barrier);
    if (!released) return;
    const Arrival& first = released.mapped().first;
    const Launch& launch = job().launch;
    if (const auto& other = released.mapped().second) {
        seat().diverged = true;
        log({FindingKind::barrier_divergence, first.line}, [&] {
            Finding finding = finding_at(FindingKind::barrier_divergence, first.line, launch, first.thread);
            finding.message = fmt::format(
                "{} waits at this barrier while {} waits at another, on {}. What happens then is undefined, and a GPU "
                "may hang. Move __syncthreads() out of the branch or loop, so that the whole block reaches the same "
                "one.",
                thread_words(launch, first.thread, true), thread_words(launch, other->thread),
                line_words(job(), other->line));
            return finding;
        });
    } else if (seat().gone) {
        const auto describe = [&] {
            Finding finding = finding_at(FindingKind::skipped_barrier, first.line, launch, *seat().gone);
            finding.message = fmt::format(
                "{} exits without reaching this barrier, where others of its block wait. A barrier does not wait for "
                "threads that have exited, but whatever they should have put in shared memory is missing. Keep them "
                "alive, and guard only their loads and stores.",
                thread_words(launch, *seat().gone, true));
            return finding;
        };
        log({FindingKind::skipped_barrier, first.line}, describe, seat().gone_count);
    }
    seat().gone.reset();
    seat().gone_count = 0;
}

}  // namespace gridlens::analysis
