#pragma once

#include <unordered_map>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// Counts the active lanes of each line, and finds `divergence`.
class Divergence : public Check {
public:
    using Check::Check;

    void executed(const WarpStep& step, std::uint32_t instructions) override;
    void branch(const WarpStep& step, LaneMask taken) override;
    void report(Analysis& analysis) override;

private:
    struct Branch {
        int line = 0;
        std::uint64_t visits = 0, splits = 0;
        ThreadNumber one, other;  ///< Two threads that parted at the first split.
        int lanes_one = 0, lanes_other = 0;
    };

    std::unordered_map<int, LineCounts> lines_;
    std::unordered_map<std::uint64_t, Branch> branches_;  ///< By site.
};

}  // namespace gridlens::analysis
