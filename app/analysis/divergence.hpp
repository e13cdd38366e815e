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
    /// The distinct warps that something happened in.
    struct WarpCount {
        std::uint64_t warps = 0;
        std::uint32_t block = 0, seen = 0;  ///< The latest block's first thread, and a bit for each of its warps.

        void add(std::uint32_t first_thread, std::uint32_t warp);
    };
    struct Branch {
        int line = 0;
        WarpCount reached, split;
        std::uint64_t splits = 0;
        ThreadNumber one, other;  ///< Two threads that parted at the first split.
        int lanes_one = 0, lanes_other = 0;
    };

    std::unordered_map<int, LineCounts> lines_;
    std::unordered_map<std::uint64_t, Branch> branches_;  ///< By site.
};

}  // namespace gridlens::analysis
