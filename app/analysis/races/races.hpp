#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "analysis/check.hpp"
#include "analysis/races/async_copies.hpp"
#include "analysis/races/ordering.hpp"
#include "analysis/races/race_words.hpp"
#include "analysis/races/unset_shared.hpp"

namespace gridlens::analysis {

/// What the race checks of one pass have in common.
struct RaceGround {
    const Job& job;
    const Places& places;
    GlobalShadows shadows;
    std::set<int> plain_spins;  ///< Lines.
    bool supposing_fences = false;

    /// Among several workers, what blocks that meet in a buffer find depends on who comes first. So the first two to
    /// meet only stop the pass, which must then be made again by one worker.
    std::atomic<bool> blocks_met = false;
    std::vector<BlockNumber> met;
};

/// Finds `race`, `redundant-write` and `uninitialized-read`. They are one check because a read of an unset cell that
/// races with its write is only a race.
class Races final : public Check {
public:
    explicit Races(RaceGround& ground);

    void enter(BlockNumber block) override;
    void block_begin(BlockNumber block, std::span<const std::byte> shared) override;
    void block_end(bool finished) override;
    void access(const MemoryAccess& access) override;
    void remote_access(const MemoryAccess& access) override;
    void barrier_release(std::uint32_t barrier) override;
    void warp_sync(const WarpStep& step, emulator::WarpSync kind, LaneMask members) override;
    void fence(const WarpStep& step, emulator::Scope scope) override {
        seat_->ordering.fence(step.warp, step.active, scope);
    }
    void copies_committed(const WarpStep& step) override { seat_->copies.commit(step); }
    void copies_awaited(const WarpStep& step, std::uint32_t groups) override;

    void absorb(const Races& other);
    void report(Analysis& analysis) override;

private:
    /// One lane's access to one cell.
    struct Visit {
        const MemoryAccess& access;
        Shadow& shadow;
        std::uint32_t lane, offset;
        Touch touch;

        [[nodiscard]] Racer racer() const {
            return {touch.thread(), access.step.line, access.kind != Fault::Access::load,
                    static_cast<Touch::Kind>(touch.kind)};
        }
    };
    struct SharedLoad {
        WarpStep step;
        std::uint32_t size;
        std::array<std::uint32_t, warp_size> offsets;
    };

    /// What is known of one running block.
    struct Seat {
        Ordering ordering;
        std::unique_ptr<Shadow> shared;
        UnsetShared unset_shared;
        AsyncCopies copies;
        /// Loads can race only with a write between the same two barriers, and mostly there is none. Until there is,
        /// they are only kept here.
        std::vector<SharedLoad> loads_put_off;
        bool shared_written = false;
        /// Each cell with each thread of this block that took part in a redundant write of it.
        std::set<std::pair<const Touch*, ThreadNumber>> agreeing;
        /// In its own time. What it did before passing a barrier is known to all who share that.
        std::uint32_t cluster_passed_at = 0, grid_arrived_at = 0, grid_passed_at = 0;
    };

    [[nodiscard]] Touch::Kind kind_of(const MemoryAccess& access, ThreadNumber thread) const;
    [[nodiscard]] std::uint32_t line_slot(int line);
    [[nodiscard]] bool is_settled(Touch touch, const MemoryAccess& access) const;
    [[nodiscard]] bool unordered(Touch earlier, const Visit& visit) const;
    [[nodiscard]] int distance(Touch a, Touch b) const;

    void access_shared(const MemoryAccess& access);
    void visit_lanes(const MemoryAccess& access, Shadow& shadow);
    void catch_up();
    void arrive_at_grid_barrier();
    /// These return whether they found a race.
    bool read(const Visit& visit);
    bool write(const Visit& visit, bool same_value);
    void remember_reader(const Visit& visit);
    void exchange_signals(const MemoryAccess& access, bool sending);

    void check_set(const MemoryAccess& access, std::uint32_t lane, Shadow* shadow);
    void check_copies(const MemoryAccess& access);
    void settle_unset_reads();
    /// Whether it must be left to a pass by one worker.
    bool blocks_meet(Touch earlier);
    void log_race(const Visit& visit, Touch earlier, bool earlier_wrote);

    RaceGround& ground_;
    RaceWords words_;
    std::unique_ptr<SignalBook> book_ = std::make_unique<SignalBook>();
    std::vector<Seat> seats_;
    Seat* seat_ = nullptr;
    std::uint64_t grid_counter_, grid_arrivals_ = 0;
    std::map<int, std::uint32_t> line_slots_;
    std::vector<int> lines_;                                ///< By slot.
    std::set<std::pair<int, std::uint32_t>> racing_lines_;  ///< Each with its allocation, or `in_shared`.
};

}  // namespace gridlens::analysis
