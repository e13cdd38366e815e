#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "analysis/check.hpp"
#include "analysis/ordering.hpp"
#include "analysis/places.hpp"
#include "analysis/shadow.hpp"

namespace gridlens::analysis {

/// Finds `race`, `redundant-write` and `uninitialized-read`. They are one check because a read of an unset cell that
/// races with its write is only a race. It must see all blocks, one after another.
class Races : public Check {
public:
    /// `capture` tells which buffers are written; the others can have no race.
    Races(const Job& job, const Capture& capture, const Places& places);

    void block_begin(BlockNumber block, std::span<const std::byte> shared) override;
    void block_end(bool finished) override;
    void access(const MemoryAccess& access) override;
    void barrier_release(std::uint32_t barrier) override;
    void warp_sync(const WarpStep& step, emulator::WarpSync kind, LaneMask members) override;
    void fence(const WarpStep& step, emulator::Scope /*scope*/) override { ordering_.fence(step.warp, step.active); }
    void report(Analysis& analysis) override;

private:
    /// One lane's access to one cell.
    struct Visit {
        const MemoryAccess& access;
        Shadow& shadow;
        std::uint32_t lane, offset;
        Touch touch;
    };
    struct UnsetRead {
        ThreadNumber thread;
        int line = 0;
        std::uint32_t size = 0;
        std::uint64_t count = 0;
    };

    [[nodiscard]] Touch::Kind kind_of(const MemoryAccess& access, ThreadNumber thread) const;
    [[nodiscard]] std::uint32_t line_slot(int line);
    [[nodiscard]] bool holds(Touch touch, const MemoryAccess& access) const;
    [[nodiscard]] bool unordered(Touch earlier, const Visit& visit) const;
    /// These return whether they found a race.
    bool read(const Visit& visit);
    bool write(const Visit& visit, bool same_value);
    void remember_reader(const Visit& visit);
    void note_if_unset(const MemoryAccess& access, std::uint32_t lane);
    void exchange_signals(const MemoryAccess& access, bool sending);
    void settle_unset_reads();
    void log_race(const Visit& visit, Touch earlier, bool earlier_wrote);
    void log_redundant(const Visit& visit, Touch earlier);

    const Places& places_;
    Ordering ordering_;
    std::vector<std::optional<Shadow>> global_;  ///< By allocation.
    Shadow shared_;
    std::vector<std::uint8_t> shared_is_set_;  ///< By byte.
    /// By offset. They wait for the next barrier, since a write until then makes them a race.
    std::map<std::uint32_t, UnsetRead> unset_reads_;
    /// Each cell with each thread of this block that took part in a redundant write of it.
    std::set<std::pair<const Touch*, ThreadNumber>> agreeing_;
    std::map<int, std::uint32_t> line_slots_;
    std::vector<int> lines_;  ///< By slot.
    /// The line on which each pair of racing lines is reported, so that a read and a write that race both ways are one
    /// finding.
    std::map<std::pair<int, int>, int> reported_on_;
    FindingLog log_;
};

}  // namespace gridlens::analysis
