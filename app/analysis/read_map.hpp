#pragma once

#include <vector>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// Counts how often each element of each buffer is read. An atomic reads too.
class ReadMap final : public Check {
public:
    explicit ReadMap(const Job& job) : Check(job), counts_(job.allocations.size()) {}

    void access(const MemoryAccess& access) override;
    void absorb(ReadMap& other);
    void report(Analysis& analysis) override;

private:
    /// An element's count is the sum of the two. Every worker has its own, so the one in steady use is small.
    struct Counts {
        Bytes low;    ///< A byte each; empty until the buffer is read.
        Bytes whole;  ///< A word each; empty until a byte has run over.

        [[nodiscard]] std::span<std::uint32_t> words();
        void add_low_of(const Counts& other);
    };

    std::vector<Counts> counts_;  ///< By allocation.
};

}  // namespace gridlens::analysis
