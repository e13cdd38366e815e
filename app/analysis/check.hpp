#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "capture/analysis.hpp"
#include "emulator/observer.hpp"

namespace gridlens::analysis {

using emulator::for_each_lane;
using emulator::LaneMask;
using emulator::MemoryAccess;
using emulator::WarpStep;

/// An observer of one worker's blocks that has something to say at the end.
class Check : public emulator::Observer {
public:
    explicit Check(const Job& job) : job_(job) {}

    virtual void report(Analysis& analysis) = 0;

    /// Called before block_begin.
    void enter(BlockNumber block) { first_thread_ = block.value * job_.launch.threads_per_block(); }

protected:
    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] std::uint32_t first_thread() const { return first_thread_; }
    [[nodiscard]] ThreadNumber thread_of(std::uint32_t warp, std::uint32_t lane) const {
        return {first_thread_ + warp * warp_size + lane};
    }
    /// The lowest of the lanes.
    [[nodiscard]] ThreadNumber first_of(std::uint32_t warp, LaneMask lanes) const {
        return thread_of(warp, std::countr_zero(lanes));
    }

private:
    const Job& job_;
    std::uint32_t first_thread_ = 0;
};

/// Merges findings by kind and line; only the first of each is put in words.
class FindingLog {
public:
    template <typename Describe>
    void add(FindingKind kind, int line, const Describe& describe, std::uint64_t count = 1) {
        const auto [place, is_new] = findings_.try_emplace({line, kind});
        if (is_new) place->second = describe();
        place->second.count = (is_new ? 0 : place->second.count) + count;
    }

    void remove(FindingKind kind, int line) { findings_.erase({line, kind}); }

    void append_to(Analysis& analysis) const {
        for (const auto& [key, finding] : findings_) analysis.findings.push_back(finding);
    }

private:
    std::map<std::pair<int, FindingKind>, Finding> findings_;
};

}  // namespace gridlens::analysis
