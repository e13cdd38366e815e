#pragma once

#include <vector>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// Counts how often each element of each buffer is read. An atomic reads too.
class ReadMap : public Check {
public:
    explicit ReadMap(const Job& job) : Check(job), counts_(job.allocations.size()) {}

    void access(const MemoryAccess& access) override;
    void report(Analysis& analysis) override;

private:
    std::vector<Bytes> counts_;  ///< By allocation; empty until it is read.
};

}  // namespace gridlens::analysis
