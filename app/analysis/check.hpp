#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <utility>

#include "analysis/finding_log.hpp"
#include "capture/analysis.hpp"
#include "emulator/observer.hpp"

namespace gridlens::analysis {

using emulator::MemoryAccess;
using emulator::WarpStep;

/// An observer of one worker's blocks. At the end, one takes in those of the other workers, and reports. What it says
/// must not depend on which worker had which block.
class Check : public emulator::Observer {
public:
    explicit Check(const Job& job) : job_(job) {}

    void enter(BlockNumber block) override {
        block_ = block;
        first_thread_ = block.value * job_.launch.threads_per_block();
    }
    /// A check that gathers more than findings has these two of its own.
    void absorb(const Check& other) { log_.absorb(other.log_); }
    virtual void report(Analysis& analysis) { log_.append_to(analysis.findings); }

protected:
    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] BlockNumber block() const { return block_; }
    /// How many blocks take turns, and a place for each of them among that many.
    [[nodiscard]] std::uint32_t seats() const {
        return job_.launch.cooperative ? job_.launch.blocks() : job_.launch.blocks_per_cluster();
    }
    [[nodiscard]] std::uint32_t seat_of(BlockNumber block) const {
        return job_.launch.cooperative ? block.value : job_.launch.has_clusters() ? job_.launch.rank_of(block) : 0;
    }
    [[nodiscard]] std::uint32_t first_thread() const { return first_thread_; }
    [[nodiscard]] ThreadNumber thread_of(std::uint32_t warp, std::uint32_t lane) const {
        return {first_thread_ + warp * warp_size + lane};
    }
    /// The lowest of the lanes.
    [[nodiscard]] ThreadNumber first_of(std::uint32_t warp, LaneMask lanes) const {
        return thread_of(warp, std::countr_zero(lanes));
    }
    template <typename Describe>
    void log(FindingLog::Key key, const Describe& describe, std::uint64_t count = 1) {
        log_.add(key, block_, describe, count);
    }

private:
    const Job& job_;
    BlockNumber block_;
    std::uint32_t first_thread_ = 0;
    FindingLog log_;
};

/// A T for each instruction, found without a search while a loop runs.
template <typename T>
class BySite {
public:
    [[nodiscard]] T& operator[](std::uint64_t site) {
        auto*& recent = recent_[site % recent_.size()];
        if (!recent || recent->first != site) recent = &*all_.try_emplace(site).first;
        return recent->second;
    }
    [[nodiscard]] const std::map<std::uint64_t, T>& all() const { return all_; }

    BySite() = default;
    BySite(BySite&&) noexcept = default;  // A copy would point into the original.

private:
    std::map<std::uint64_t, T> all_;
    std::array<std::pair<const std::uint64_t, T>*, 1024> recent_{};
};

}  // namespace gridlens::analysis
