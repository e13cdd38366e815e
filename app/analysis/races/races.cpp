#include "analysis/races/races.hpp"

#include <algorithm>

namespace gridlens::analysis {
namespace {

using Access = Fault::Access;

constexpr std::size_t most_loads_put_off = 4096;
constexpr std::uint32_t in_shared = UINT32_MAX;

/// Whether two accesses that are both kept as readers must not meet. A loop of swaps starts with a plain read, which
/// the swap then checks.
bool readers_clash(Touch a, Touch b, bool same_block) {
    if (a.is_atomic() && b.is_atomic())
        return !same_block && (a.kind == Touch::block_atomic || b.kind == Touch::block_atomic);
    if (b.is_atomic()) std::swap(a, b);
    return b.kind == Touch::plain && (a.kind == Touch::atomic || a.kind == Touch::block_atomic);
}

}  // namespace

Races::Races(RaceGround& ground)
    : Check(ground.job), ground_(ground), words_(ground.job, ground.places), grid_counter_(ground.job.grid_counter()) {
    const std::uint32_t shared_bytes = emulator::shared_layout(ground.job).bytes;
    const Ordering ordering(ground.job, ground.supposing_fences, *book_);
    seats_.reserve(seats());
    while (seats_.size() < seats()) seats_.push_back({ordering, std::make_unique<Shadow>(shared_bytes)});
}

void Races::enter(BlockNumber block) {
    Check::enter(block);
    seat_ = &seats_[seat_of(block)];
}

void Races::block_begin(BlockNumber block, std::span<const std::byte> shared) {
    seat_->ordering.begin_block(block);
    seat_->cluster_passed_at = seat_->grid_passed_at = 0;
    seat_->unset_shared.begin_block(shared.size());
    seat_->copies.begin_block();
    seat_->agreeing.clear();
    seat_->loads_put_off.clear();
    seat_->shared_written = false;
}

void Races::block_end(bool finished) {
    if (finished) settle_unset_reads();
}

void Races::barrier_release(std::uint32_t barrier) {
    settle_unset_reads();
    seat_->loads_put_off.clear();
    seat_->shared_written = false;
    seat_->ordering.barrier();
    if (barrier == cluster_barrier) seat_->cluster_passed_at = seat_->ordering.now();
}

/// One thread of each block counts it in, between two barriers of its own.
void Races::arrive_at_grid_barrier() {
    seat_->grid_arrived_at = seat_->ordering.now();
    if (++grid_arrivals_ % seats_.size() != 0) return;
    for (Seat& each : seats_) each.grid_passed_at = each.grid_arrived_at;
}

void Races::warp_sync(const WarpStep& step, emulator::WarpSync kind, LaneMask /*members*/) {
    if (kind != emulator::WarpSync::barrier) return;
    catch_up();
    seat_->ordering.warp_barrier(step.warp, step.active);
}

/// For the other threads, a copy is its thread's write at the time of the wait.
void Races::copies_awaited(const WarpStep& step, std::uint32_t groups) {
    for (const AsyncCopies::Copy& copy : seat_->copies.await(step, groups)) {
        seat_->shared_written = true;
        for (std::uint32_t part = 0; part < copy.size; part += seat_->shared->cell_size())
            seat_->shared->write(copy.offset + part) = {first_thread() + copy.thread + 1U, Touch::plain,
                                                        line_slot(copy.line), seat_->ordering.now()};
    }
}

Touch::Kind Races::kind_of(const MemoryAccess& access, ThreadNumber thread) const {
    if (access.kind == Access::atomic) {
        if (access.scope == emulator::Scope::block && access.space != ptx::Space::shared) return Touch::block_atomic;
        if (access.swap == emulator::Swap::none) return Touch::atomic;
        return access.swap == emulator::Swap::exchange ? Touch::exchange : Touch::compare;
    }
    const bool signals =
        access.is_volatile && (access.kind == Access::load || seat_->ordering.can_signal(thread, access.space));
    return signals || access.ordering != emulator::Ordering::weak ? Touch::strong : Touch::plain;
}

std::uint32_t Races::line_slot(int line) {
    const auto [slot, is_new] =
        line_slots_.try_emplace(line, std::min<std::uint32_t>(lines_.size(), Touch::line_slots - 1));
    if (is_new) lines_.push_back(line);
    return slot->second;
}

/// Whether nothing in this block can race with it any more. Shared memory is new for each block.
bool Races::is_settled(Touch touch, const MemoryAccess& access) const {
    if (touch.empty()) return true;
    if (seat_->ordering.in_block(touch.thread())) return seat_->ordering.is_past(touch.time);
    const bool shared = access.space == ptx::Space::shared;
    if (seats_.size() == 1) return shared;
    const Launch& launch = job().launch;
    const BlockNumber other = launch.block_of(touch.thread());
    const bool same_cluster = launch.cluster_of(other) == launch.cluster_of(block());
    if (!same_cluster && (shared || !launch.cooperative)) return shared;
    const Seat& theirs = seats_[seat_of(other)];
    return touch.time < std::max(theirs.grid_passed_at, same_cluster ? theirs.cluster_passed_at : 0);
}

bool Races::unordered(Touch earlier, const Visit& visit) const {
    const bool uncached = visit.access.is_volatile || visit.touch.kind != Touch::plain;
    return !is_settled(earlier, visit.access) &&
           !seat_->ordering.ordered(earlier.thread(), earlier.time, visit.touch.thread(), uncached);
}

void Races::access(const MemoryAccess& access) {
    if (access.kind == Access::load && !ground_.plain_spins.empty() && ground_.plain_spins.contains(access.step.line)) {
        const std::uint32_t lane = std::countr_zero(access.step.active);
        log({FindingKind::race, access.step.line}, [&] {
            return words_.plain_spin(ground_.places.of(access, lane),
                                     {thread_of(access.step.warp, lane), access.step.line});
        });
    }
    if (access.space == ptx::Space::shared) return access_shared(access);
    if (access.kind == Access::atomic && job().allocations[access.allocation].address == grid_counter_)
        return arrive_at_grid_barrier();
    if (Shadow* shadow = ground_.shadows.admit(access.allocation, access.size)) return visit_lanes(access, *shadow);
    if (job().allocations[access.allocation].unset.empty()) return;
    for_each_lane(access.step.active, [&](std::uint32_t lane) { check_set(access, lane, nullptr); });
}

void Races::access_shared(const MemoryAccess& access) {
    seat_->shared->admit(access.size);
    seat_->unset_shared.note(access);
    if (seat_->copies.any()) check_copies(access);
    const bool plain_load = access.kind == Access::load && !access.is_volatile && !seat_->ordering.has_signals() &&
                            !job().launch.has_clusters();
    if (plain_load && !seat_->shared_written && seat_->loads_put_off.size() < most_loads_put_off) {
        std::copy_n(access.offsets, warp_size,
                    seat_->loads_put_off.emplace_back(access.step, access.size).offsets.begin());
        return;
    }
    catch_up();
    seat_->shared_written |= access.kind != Access::load;
    visit_lanes(access, *seat_->shared);
    if (access.is_async) seat_->copies.start(access);
}

void Races::remote_access(const MemoryAccess& access) {
    Seat& owner = seats_[seat_of(*access.owner)];
    owner.shared->admit(access.size);
    if (access.kind == Access::store) owner.unset_shared.note(access);
    visit_lanes(access, *owner.shared);
}

void Races::catch_up() {
    for (const SharedLoad& load : seat_->loads_put_off)
        visit_lanes({.step = load.step, .space = ptx::Space::shared, .size = load.size, .offsets = load.offsets.data()},
                    *seat_->shared);
    seat_->loads_put_off.clear();
}

void Races::visit_lanes(const MemoryAccess& access, Shadow& shadow) {
    const bool shared = access.space == ptx::Space::shared, stores = access.kind == Access::store;
    const bool may_be_unset = !shared && !job().allocations[access.allocation].unset.empty();
    const WarpStep& step = access.step;
    exchange_signals(access, false);
    const std::uint32_t slot = line_slot(step.line);
    GlobalShadows::Hold hold(shared ? nullptr : &ground_.shadows);
    LaneMask done = 0;
    for_each_lane(step.active, [&](std::uint32_t lane) {
        const ThreadNumber thread = thread_of(step.warp, lane);
        const Touch touch{thread.value + 1U, kind_of(access, thread), slot, seat_->ordering.now()};
        hold.move_to(access.offsets[lane]);
        if (may_be_unset) check_set(access, lane, &shadow);
        const std::uint32_t cell_size = shadow.cell_size();
        bool raced = false;
        for (std::uint32_t part = 0; part < access.size && !raced; part += cell_size) {
            const std::uint32_t offset = access.offsets[lane] + part;
            Touch& last = shadow.write(offset);
            Readers* readers = stores ? shadow.readers_if_any(offset) : &shadow.readers(offset);
            if (is_settled(last, access) &&
                (!readers || (is_settled((*readers)[0], access) && is_settled((*readers)[1], access)))) {
                (stores ? last : (*readers)[0]) = touch;
            } else if (stores) {
                // A lower lane's store of this same instruction has not reached memory yet.
                const std::uint32_t peer = last.thread().value - thread_of(step.warp, 0).value;
                const bool by_peer =
                    peer < warp_size && (done >> peer & 1) != 0 && access.offsets[peer] == access.offsets[lane];
                const auto cell = [&](std::span<const std::byte> bytes) { return bytes.subspan(part, cell_size); };
                raced = write({access, shadow, lane, offset, touch},
                              std::ranges::equal(cell(access.stored(lane)),
                                                 cell(by_peer ? access.stored(peer) : access.before(lane))));
            } else {
                raced = read({access, shadow, lane, offset, touch});
            }
        }
        done |= 1U << lane;
    });
    exchange_signals(access, true);
    // The lanes of one atomic take their turns in any order.
    if (access.kind == Access::atomic) exchange_signals(access, false);
}

void Races::exchange_signals(const MemoryAccess& access, bool sending) {
    if (!seat_->ordering.has_signals() || access.kind == (sending ? Access::load : Access::store)) return;
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        if (kind_of(access, thread_of(access.step.warp, lane)) == Touch::plain) return;
        sending ? seat_->ordering.send(access, lane) : seat_->ordering.receive(access, lane);
    });
}

bool Races::read(const Visit& visit) {
    const Touch& written = visit.shadow.write(visit.offset);
    const ThreadNumber thread = visit.touch.thread();
    const bool is_atomic = visit.touch.is_atomic();
    // What races with a read of the thread's own fresh write races with that write too.
    const bool own = written.thread() == thread ||
                     (written.kind == Touch::redundant && seat_->agreeing.contains({&written, thread}));
    if (own && !is_atomic && seat_->ordering.undisturbed_since(thread, written.time)) return false;

    const bool signalled = written.kind == Touch::strong && visit.touch.kind != Touch::plain;
    bool raced = !signalled && unordered(written, visit) && (is_atomic || !own);
    if (raced) log_race(visit, written, true);
    for (const Touch other : visit.shadow.readers(visit.offset)) {
        if (raced || !readers_clash(visit.touch, other, seat_->ordering.in_block(other.thread())) ||
            !unordered(other, visit))
            continue;
        raced = true;
        log_race(visit, other, other.is_atomic());
    }
    remember_reader(visit);
    return raced;
}

/// The further apart two readers are, the fewer later accesses can be in order with both.
int Races::distance(Touch a, Touch b) const {
    const Launch& launch = job().launch;
    if (launch.block_of(a.thread()) != launch.block_of(b.thread())) return a.kind != b.kind ? 4 : 3;
    if (a.kind != b.kind) return 2;
    return launch.warp_of(a.thread()) != launch.warp_of(b.thread()) ? 1 : 0;
}

void Races::remember_reader(const Visit& visit) {
    Readers& readers = visit.shadow.readers(visit.offset);
    if (!unordered(readers[0], visit)) {
        readers[0] = visit.touch;
    } else if (!unordered(readers[1], visit) || distance(readers[0], visit.touch) >= distance(readers[0], readers[1])) {
        readers[1] = visit.touch;
    }
}

bool Races::write(const Visit& visit, bool same_value) {
    Touch& written = visit.shadow.write(visit.offset);
    const Touch previous = std::exchange(written, visit.touch);
    const bool strong = visit.touch.kind == Touch::strong;
    if (const Readers* readers = visit.shadow.readers_if_any(visit.offset)) {
        for (const Touch reader : *readers) {
            if ((strong && reader.kind != Touch::plain) || !unordered(reader, visit)) continue;
            log_race(visit, reader, reader.is_atomic());
            return true;
        }
    }
    if ((strong && previous.kind == Touch::strong) || !unordered(previous, visit)) return false;
    if (!same_value || blocks_meet(previous)) {
        log_race(visit, previous, true);
        return true;
    }
    written.kind = Touch::redundant;
    seat_->agreeing.insert({{&written, previous.thread()}, {&written, visit.touch.thread()}});
    if (visit.offset != visit.access.offsets[visit.lane]) return false;
    log({FindingKind::redundant_write, visit.access.step.line}, [&] {
        return words_.redundant_write(ground_.places.of(visit.access, visit.lane), visit.racer(), previous.thread());
    });
    return false;
}

/// An atomic that builds on an unset value does not set it.
void Races::check_set(const MemoryAccess& access, std::uint32_t lane, Shadow* shadow) {
    if (access.kind == Access::store || access.swap == emulator::Swap::exchange || access.is_unused) return;
    const std::uint32_t offset = access.offsets[lane];
    if (!covers(job().allocations[access.allocation].unset, {offset, offset + access.size})) return;
    for (std::uint32_t part = 0; shadow && part < access.size; part += shadow->cell_size()) {
        const Readers& readers = shadow->readers(offset + part);
        const auto sets = [](Touch touch) { return touch.kind == Touch::exchange; };
        if (!shadow->write(offset + part).empty() || std::ranges::any_of(readers, sets)) return;
    }
    log({FindingKind::uninitialized_read, access.step.line}, [&] {
        return words_.unset_read(ground_.places.of(access, lane), {thread_of(access.step.warp, lane), access.step.line},
                                 false);
    });
}

void Races::check_copies(const MemoryAccess& access) {
    for_each_lane(access.step.active, [&](std::uint32_t lane) {
        const AsyncCopies::Copy* copy = seat_->copies.into(access.offsets[lane], access.size);
        if (!copy) return;
        const int line = access.step.line;
        log({FindingKind::race, line}, [&] {
            return words_.unawaited_copy(ground_.places.of(access, lane),
                                         {thread_of(access.step.warp, lane), line, access.kind != Access::load},
                                         {{first_thread() + copy->thread}, copy->line});
        });
    });
}

void Races::settle_unset_reads() {
    for (const auto& [offset, read] : seat_->unset_shared.take_reads()) {
        const auto describe = [&] {
            return words_.unset_read(ground_.places.at(ptx::Space::shared, 0, offset, read.size),
                                     {thread_of(read.warp, read.lane), read.line}, true);
        };
        log({FindingKind::uninitialized_read, read.line}, describe, read.count);
    }
}

bool Races::blocks_meet(Touch earlier) {
    if (!ground_.shadows.contended() || seat_->ordering.in_block(earlier.thread())) return false;
    if (!ground_.blocks_met.exchange(true)) ground_.met = {job().launch.block_of(earlier.thread()), block()};
    return true;
}

void Races::log_race(const Visit& visit, Touch earlier, bool earlier_wrote) {
    if (blocks_meet(earlier)) return;
    const MemoryAccess& access = visit.access;
    const bool shared = access.space == ptx::Space::shared;
    if (shared) seat_->unset_shared.raced(access.offsets[visit.lane], access.size);
    const int line = access.step.line, other_line = lines_[earlier.line_slot];
    for (const int each : {line, other_line}) racing_lines_.emplace(each, shared ? in_shared : access.allocation);
    // A read and a write that race both ways are one finding.
    log({FindingKind::race, std::min(line, other_line), std::max(line, other_line)}, [&] {
        return words_.race(ground_.places.at(access.space, access.allocation, visit.offset, access.size), visit.racer(),
                           {earlier.thread(), other_line, earlier_wrote, static_cast<Touch::Kind>(earlier.kind)});
    });
}

void Races::absorb(const Races& other) {
    Check::absorb(other);
    racing_lines_.insert(other.racing_lines_.begin(), other.racing_lines_.end());
}

void Races::report(Analysis& analysis) {
    Analysis own;
    Check::report(own);
    const auto is_spin = [](const Finding& finding) { return finding.message.ends_with(volatile_advice); };
    const bool spins = std::ranges::any_of(own.findings, is_spin);
    for (Finding& finding : own.findings) {
        const auto follows = [&](const std::pair<int, std::uint32_t>& race) {
            // Threads that race on a line will now and then write the same value too, or read before the write.
            const bool same_buffer = race.second != in_shared && job().allocations[race.second].name == finding.buffer;
            return race.first == finding.line && (finding.kind == FindingKind::redundant_write || same_buffer);
        };
        // What a flag was meant to order races too, until the flag is mended.
        const bool left_out = finding.kind == FindingKind::race ? spins && !is_spin(finding)
                                                                : std::ranges::any_of(racing_lines_, follows);
        if (!left_out) analysis.findings.push_back(std::move(finding));
    }
}

}  // namespace gridlens::analysis
