#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "capture/finding.hpp"
#include "core/launch.hpp"

namespace gridlens::analysis {

/// Counts cases by kind and line. Only the first in the lowest block is put in words, in whatever order blocks come.
class FindingLog {
public:
    struct Key {
        FindingKind kind{};
        int line = 0;
        int other_line = 0;  ///< For a pair of lines, whose finding is on whichever its first case names.

        auto operator<=>(const Key&) const = default;
    };

    template <typename Describe>
    void add(Key key, BlockNumber block, const Describe& describe, std::uint64_t count = 1) {
        Entry& entry = entries_[key];
        if (entry.count == 0 || block < entry.rank.first) entry = {describe(), entry.count, {block, ++described_}};
        entry.count += count;
    }
    void absorb(const FindingLog& other);
    /// One finding for each kind and line.
    void append_to(std::vector<Finding>& findings) const;

private:
    struct Entry {
        Finding finding;
        std::uint64_t count = 0;
        std::pair<BlockNumber, std::uint64_t> rank;

        void merge(const Entry& other);
    };

    std::map<Key, Entry> entries_;
    std::uint64_t described_ = 0;
};

}  // namespace gridlens::analysis
