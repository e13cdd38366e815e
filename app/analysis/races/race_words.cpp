#include "analysis/races/race_words.hpp"

#include <fmt/format.h>

#include "engine/wording.hpp"

namespace gridlens::analysis {
namespace {

std::string_view verb_of(Racer racer) { return racer.writes ? "writes" : "reads"; }

}  // namespace

std::string RaceWords::twin_advice(ThreadNumber one, ThreadNumber other) const {
    const Launch& launch = job_.launch;
    std::string unread;
    for (const auto& [axis, along] : {std::pair('z', &Index3::z), {'y', &Index3::y}, {'x', &Index3::x}}) {
        for (const bool of_block : {false, true}) {
            const auto index = [&](ThreadNumber thread) {
                return (of_block ? launch.block_idx(thread) : launch.thread_idx(thread)).*along;
            };
            if (index(one) == index(other)) continue;
            if (usage_.specials.contains(fmt::format("{}.{}", of_block ? "%ctaid" : "%tid", axis))) return "";
            unread = fmt::format(
                "The kernel never reads {}Idx.{}, so the two do the same work: put it in the index, or make the {} 1 "
                "along {}.",
                of_block ? "block" : "thread", axis, of_block ? "grid" : "block", axis);
        }
    }
    return usage_.specials.contains("%laneid") ? "" : unread;
}

std::string RaceWords::advice(Racer now, Racer earlier) const {
    const bool same_block = job_.launch.block_of(now.thread) == job_.launch.block_of(earlier.thread);
    if (now.kind >= Touch::atomic && earlier.kind >= Touch::atomic)
        return "An atomic such as atomicAdd_block is atomic only within its block: use the form without _block.";
    if (std::string twins = twin_advice(now.thread, earlier.thread); !twins.empty()) return twins;
    if (now.kind >= Touch::atomic || earlier.kind >= Touch::atomic)
        return "An atomic is safe only against other atomics: do the plain access before a __syncthreads() in the same "
               "block, or in another launch or a cudaMemset.";
    if (now.writes && earlier.writes)
        return "Give each thread an element of its own, or use an atomic such as atomicAdd.";
    const Launch& launch = job_.launch;
    if (!same_block &&
        launch.cluster_of(launch.block_of(now.thread)) == launch.cluster_of(launch.block_of(earlier.thread)))
        return "They are in one cluster, which __syncthreads() does not join: put cluster.sync() between the two.";
    if (!same_block && launch.cooperative)
        return "They are in different blocks, which __syncthreads() does not join: put grid.sync() between the two.";
    if (!same_block)
        return "No barrier joins different blocks: use an atomic such as atomicAdd, write to a second buffer, or do "
               "the second step in another launch.";
    if (now.line == earlier.line)
        return "To add into one place, use an atomic such as atomicAdd. Otherwise read into a variable, call "
               "__syncthreads(), and then write: even the lanes of a warp need not move in step.";
    return "Put __syncthreads() between the two; a loop needs one before its next round as well.";
}

std::string RaceWords::where(Racer now, Racer earlier) const {
    return now.line == earlier.line ? "the same line" : line_words(job_, earlier.line);
}

Finding RaceWords::race(const Place& place, Racer now, Racer earlier) const {
    const Launch& launch = job_.launch;
    Finding finding =
        places_.finding(FindingKind::race, now.line, now.thread, place,
                        fmt::format("{} {}, which {} {} on {}, and nothing decides who comes first. The result can "
                                    "change from run to run, even if it was right this time. {}",
                                    verb_of(now), place.words, thread_words(launch, earlier.thread), verb_of(earlier),
                                    where(now, earlier), advice(now, earlier)));
    for (const Racer each : {now, earlier})
        finding.accesses.push_back(
            {each.line, launch.block_idx(each.thread), launch.thread_idx(each.thread), each.writes});
    return finding;
}

Finding RaceWords::unawaited_copy(const Place& place, Racer now, Racer copy) const {
    return places_.finding(
        FindingKind::race, now.line, now.thread, place,
        fmt::format("{} {} while the asynchronous copy that {} started on {} may still be filling it. The thread that "
                    "copies must commit and then wait, as with __pipeline_commit() and __pipeline_wait_prior(0); a "
                    "__syncthreads() does not wait for copies.",
                    verb_of(now), place.words, thread_words(job_.launch, copy.thread), where(now, copy)));
}

Finding RaceWords::plain_spin(const Place& place, Racer now) const {
    return places_.finding(FindingKind::race, now.line, now.thread, place,
                           fmt::format("waits for {} to change. {}", place.words, volatile_advice));
}

Finding RaceWords::redundant_write(const Place& place, Racer now, ThreadNumber earlier) const {
    const std::string twins = twin_advice(now.thread, earlier);
    return places_.finding(
        FindingKind::redundant_write, now.line, now.thread, place,
        fmt::format("writes the same value to {} as {} does. {}", place.words, thread_words(job_.launch, earlier),
                    twins.empty()
                        ? "If each should have an element of its own, the index is wrong; if not, one thread would do."
                        : twins));
}

Finding RaceWords::unset_read(const Place& place, Racer now, bool shared) const {
    return places_.finding(
        FindingKind::uninitialized_read, now.line, now.thread, place,
        fmt::format("reads {}, which {}", place.words,
                    shared ? "no thread of its block has set. Shared memory starts with whatever was left there: give "
                             "every cell that is read a value, such as 0 past the edge of the data."
                           : "no copy and no kernel has set. An allocation starts with whatever was left there, though "
                             "that is often 0: fill it first, with cudaMemset or cudaMemcpy, and check that their size "
                             "covers all of it."));
}

}  // namespace gridlens::analysis
