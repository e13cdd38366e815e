#include "analysis/races.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/wording.hpp"

namespace gridlens::analysis {
namespace {

using Access = Fault::Access;

std::string_view race_advice(const Launch& launch, ThreadNumber one, ThreadNumber other, bool both_write, bool one_line,
                             bool has_atomic) {
    if (has_atomic)
        return "An atomic is safe only against other atomics: do the plain access before a __syncthreads() in the same "
               "block, or in another launch or a cudaMemset.";
    if (both_write) return "Give each thread an element of its own, or use an atomic such as atomicAdd.";
    if (launch.block_of(one) != launch.block_of(other)) {
        return "No barrier joins different blocks: use an atomic such as atomicAdd, write to a second buffer, or do "
               "the "
               "second step in another launch.";
    }
    if (one_line)
        return "To add into one place, use an atomic such as atomicAdd. Otherwise read into a variable, call "
               "__syncthreads(), and then write: even the lanes of a warp need not move in step.";
    return "Put __syncthreads() between the two; a loop needs one before its next round as well.";
}

}  // namespace

Races::Races(const Job& job, const Capture& capture, const Places& places)
    : Check(job),
      places_(places),
      ordering_(job),
      global_(job.allocations.size()),
      shared_(emulator::shared_layout(job).bytes) {
    for (std::size_t i = 0; i < global_.size(); ++i) {
        const CapturedBuffer* buffer = capture.find_buffer(job.allocations[i].name);
        if (buffer && buffer->writes.written > 0) global_[i].emplace(job.allocations[i].layout.bytes());
    }
}

void Races::block_begin(BlockNumber block, std::span<const std::byte> shared) {
    ordering_.begin_block(block);
    shared_is_set_.assign(shared.size(), 0);
    agreeing_.clear();
}

void Races::block_end(bool finished) {
    if (!finished) unset_reads_.clear();
    settle_unset_reads();
}

void Races::barrier_release(std::uint32_t /*barrier*/) {
    settle_unset_reads();
    ordering_.barrier();
}

void Races::warp_sync(const WarpStep& step, emulator::WarpSync kind, LaneMask /*members*/) {
    if (kind == emulator::WarpSync::barrier) ordering_.warp_barrier(step.warp, step.active);
}

Touch::Kind Races::kind_of(const MemoryAccess& access, ThreadNumber thread) const {
    if (access.kind == Access::atomic) return Touch::atomic;
    // A volatile store is a signal only after a fence; without one it is the old warp-synchronous mistake.
    const bool signals = access.is_volatile && (access.kind == Access::load || ordering_.has_fenced(thread));
    return signals || access.ordering != emulator::Ordering::weak ? Touch::strong : Touch::plain;
}

std::uint32_t Races::line_slot(int line) {
    const auto [slot, is_new] =
        line_slots_.try_emplace(line, std::min<std::uint32_t>(lines_.size(), Touch::line_slots - 1));
    if (is_new) lines_.push_back(line);
    return slot->second;
}

/// Shared memory is new for each block, so what other blocks left in its shadow counts as nothing.
bool Races::holds(Touch touch, const MemoryAccess& access) const {
    return !touch.empty() && (access.space != ptx::Space::shared || ordering_.in_block(touch.thread()));
}

bool Races::unordered(Touch earlier, const Visit& visit) const {
    return holds(earlier, visit.access) && !ordering_.ordered(earlier.thread(), earlier.time, visit.touch.thread());
}

void Races::access(const MemoryAccess& access) {
    const bool shared = access.space == ptx::Space::shared;
    if (!shared && !global_[access.allocation]) return;
    Shadow& shadow = shared ? shared_ : *global_[access.allocation];
    shadow.admit(access.size);
    exchange_signals(access, false);

    const WarpStep& step = access.step;
    const std::uint32_t slot = line_slot(step.line);
    LaneMask done = 0;
    for_each_lane(step.active, [&](std::uint32_t lane) {
        const ThreadNumber thread = thread_of(step.warp, lane);
        const Touch touch{thread.value + 1U, kind_of(access, thread), slot, ordering_.now()};
        if (shared) note_if_unset(access, lane);
        bool raced = false;
        for (std::uint32_t part = 0; part < access.size && !raced; part += shadow.cell_size()) {
            const Visit visit{access, shadow, lane, access.offsets[lane] + part, touch};
            if (access.kind != Access::store) {
                raced = read(visit);
                continue;
            }
            // A lower lane's store of this same instruction has not reached memory yet.
            const Touch last = shadow.write(visit.offset);
            const std::uint32_t peer = last.thread().value - thread_of(step.warp, 0).value;
            const bool by_peer =
                peer < warp_size && (done >> peer & 1) != 0 && access.offsets[peer] == access.offsets[lane];
            const auto cell = [&](std::span<const std::byte> bytes) { return bytes.subspan(part, shadow.cell_size()); };
            raced = write(
                visit, !last.empty() && std::ranges::equal(cell(access.stored(lane)),
                                                           cell(by_peer ? access.stored(peer) : access.before(lane))));
        }
        done |= 1U << lane;
    });
    exchange_signals(access, true);
}

void Races::exchange_signals(const MemoryAccess& access, bool sending) {
    if (!ordering_.has_signals() || access.kind == (sending ? Access::load : Access::store)) return;
    if (access.kind == Access::atomic) ordering_.fence(access.step.warp, access.step.active);
    const std::uint64_t memory = access.space == ptx::Space::shared ? 0 : access.allocation + 1;
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        const ThreadNumber thread = thread_of(access.step.warp, lane);
        if (kind_of(access, thread) == Touch::plain) return;
        const std::uint64_t place = memory << 32 | access.offsets[lane];
        sending ? ordering_.send(thread, place) : ordering_.receive(thread, place);
    });
}

bool Races::read(const Visit& visit) {
    const Touch& written = visit.shadow.write(visit.offset);
    const ThreadNumber thread = visit.touch.thread();
    const bool is_atomic = visit.touch.kind == Touch::atomic;
    // What races with a read of the thread's own fresh write races with that write too.
    const bool own =
        written.thread() == thread || (written.kind == Touch::redundant && agreeing_.contains({&written, thread}));
    if (own && !is_atomic && ordering_.undisturbed_since(thread, written.time)) return false;

    const bool signalled = written.kind == Touch::strong && visit.touch.kind != Touch::plain;
    bool raced = !signalled && unordered(written, visit) && (is_atomic || !own);
    if (raced) log_race(visit, written, true);
    for (const Touch other : visit.shadow.readers(visit.offset)) {
        // A compare-and-swap loop starts with a plain read, and the swap then checks it.
        const bool mixed =
            is_atomic ? other.kind == Touch::plain : other.kind == Touch::atomic && visit.touch.kind == Touch::plain;
        if (raced || !mixed || ordering_.has_swaps() || !unordered(other, visit)) continue;
        raced = true;
        log_race(visit, other, !is_atomic);
    }
    remember_reader(visit);
    return raced;
}

void Races::remember_reader(const Visit& visit) {
    Readers& readers = visit.shadow.readers(visit.offset);
    const auto warp = [&](Touch touch) { return (touch.thread().value - first_thread()) / warp_size; };
    if (!unordered(readers[0], visit)) {
        readers[0] = visit.touch;
    } else if (!unordered(readers[1], visit) || warp(readers[0]) == warp(readers[1])) {
        readers[1] = visit.touch;  // Readers in two warps outlast a __syncwarp.
    }
}

bool Races::write(const Visit& visit, bool same_value) {
    Touch& written = visit.shadow.write(visit.offset);
    const Touch previous = std::exchange(written, visit.touch);
    const bool strong = visit.touch.kind == Touch::strong;
    if (const Readers* readers = visit.shadow.readers_if_any(visit.offset)) {
        for (const Touch reader : *readers) {
            if ((strong && reader.kind != Touch::plain) || !unordered(reader, visit)) continue;
            log_race(visit, reader, reader.kind == Touch::atomic);
            return true;
        }
    }
    if ((strong && previous.kind == Touch::strong) || !unordered(previous, visit)) return false;
    if (!same_value) {
        log_race(visit, previous, true);
        return true;
    }
    written.kind = Touch::redundant;
    agreeing_.insert({{&written, previous.thread()}, {&written, visit.touch.thread()}});
    if (visit.offset == visit.access.offsets[visit.lane]) log_redundant(visit, previous);
    return false;
}

void Races::note_if_unset(const MemoryAccess& access, std::uint32_t lane) {
    const std::uint32_t offset = access.offsets[lane];
    const std::span bytes(&shared_is_set_[offset], access.size);
    const bool may_only_write =
        access.kind == Access::store || (access.kind == Access::atomic && ordering_.has_swaps());
    if (!may_only_write && bytes[0] == 0 && std::ranges::count(bytes, 1) == 0) {
        const UnsetRead read{thread_of(access.step.warp, lane), access.step.line, access.size};
        ++unset_reads_.try_emplace(offset, read).first->second.count;
    }
    if (access.kind != Access::load) std::ranges::fill(bytes, 1);
}

void Races::settle_unset_reads() {
    for (const auto& [offset, read] : std::exchange(unset_reads_, {})) {
        const auto describe = [&] {
            const Place place = places_.at(ptx::Space::shared, 0, offset, read.size);
            return places_.finding(
                FindingKind::uninitialized_read, read.line, read.thread, place,
                fmt::format(
                    "reads {}, which no thread of its block has set. Shared memory starts with whatever "
                    "was left there: give every cell that is read a value, such as 0 past the edge of the data.",
                    place.words));
        };
        log_.add(FindingKind::uninitialized_read, read.line, describe, read.count);
    }
}

void Races::log_race(const Visit& visit, Touch earlier, bool earlier_wrote) {
    const MemoryAccess& access = visit.access;
    if (access.space == ptx::Space::shared && !unset_reads_.empty()) {
        const std::uint32_t start = access.offsets[visit.lane];
        auto first = unset_reads_.upper_bound(start);
        if (first != unset_reads_.begin() && std::prev(first)->first + std::prev(first)->second.size > start) --first;
        unset_reads_.erase(first, unset_reads_.lower_bound(start + access.size));
    }
    const int line = access.step.line, other_line = lines_[earlier.line_slot];
    const int reported = reported_on_.try_emplace(std::minmax(line, other_line), line).first->second;
    log_.add(FindingKind::race, reported, [&] {
        const Launch& launch = job().launch;
        const Place place = places_.at(access.space, access.allocation, visit.offset, access.size);
        const bool writes = access.kind != Access::load;
        Finding finding = places_.finding(
            FindingKind::race, line, visit.touch.thread(), place,
            fmt::format(
                "{} {}, which {} {} on {}, and nothing decides who comes first. The result can change from run to "
                "run, even if it was right this time. {}",
                writes ? "writes" : "reads", place.words, thread_words(launch, earlier.thread()),
                earlier_wrote ? "writes" : "reads",
                line == other_line ? "the same line" : fmt::format("line {}", other_line),
                race_advice(launch, visit.touch.thread(), earlier.thread(), writes && earlier_wrote, line == other_line,
                            access.kind == Access::atomic || earlier.kind == Touch::atomic)));
        finding.accesses = {
            {line, finding.block, finding.thread, writes},
            {other_line, launch.block_idx(earlier.thread()), launch.thread_idx(earlier.thread()), earlier_wrote}};
        return finding;
    });
}

void Races::log_redundant(const Visit& visit, Touch earlier) {
    const int line = visit.access.step.line;
    log_.add(FindingKind::redundant_write, line, [&] {
        const Place place = places_.of(visit.access, visit.lane);
        return places_.finding(
            FindingKind::redundant_write, line, visit.touch.thread(), place,
            fmt::format("writes the same value to {} as {} does. The result is safe, but one thread would do: "
                        "check that the index uses every axis of the launch, or guard the store.",
                        place.words, thread_words(job().launch, earlier.thread())));
    });
}

void Races::report(Analysis& analysis) {
    // Threads that race on a line will now and then write the same value too.
    for (const auto& [pair, reported] : reported_on_) {
        for (const int line : {pair.first, pair.second}) log_.remove(FindingKind::redundant_write, line);
    }
    log_.append_to(analysis);
}

}  // namespace gridlens::analysis
