#pragma once

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// Counts the active lanes of each line, and finds `divergence`.
class Divergence final : public Check {
public:
    using Check::Check;

    void executed(const WarpStep& step, std::uint32_t instructions) override;
    void branch(const WarpStep& step, LaneMask taken) override;
    void absorb(const Divergence& other);
    void report(Analysis& analysis) override;

private:
    struct Branch {
        int line = 0;
        std::uint64_t visits = 0, splits = 0;
        ThreadNumber one, other;  ///< Two threads that parted at the lowest block's first split.
        int lanes_one = 0, lanes_other = 0;
    };

    struct Run {
        int line = 0;
        std::uint64_t warp_steps = 0, active_lanes = 0;
    };

    BySite<Run> runs_;
    BySite<Branch> branches_;
};

}  // namespace gridlens::analysis
