#pragma once

#include <map>
#include <utility>
#include <vector>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// A block's reads of shared bytes that it has not set. They wait for the next barrier, since a write until then makes
/// them a race instead.
class UnsetShared {
public:
    struct Read {
        std::uint32_t warp = 0, lane = 0;
        int line = 0;
        std::uint32_t size = 0;
        std::uint64_t count = 0;
    };

    void begin_block(std::size_t bytes);
    void note(const MemoryAccess& access) {
        if (unset_bytes_ > 0 && !access.is_unused) note_lanes(access);
    }
    /// Forgets the reads of these bytes.
    void raced(std::uint32_t offset, std::uint32_t size);
    /// By offset.
    [[nodiscard]] std::map<std::uint32_t, Read> take_reads() { return std::exchange(reads_, {}); }

private:
    void note_lanes(const MemoryAccess& access);

    std::vector<std::uint8_t> is_set_;  ///< By byte.
    std::size_t unset_bytes_ = 0;
    std::map<std::uint32_t, Read> reads_;
};

}  // namespace gridlens::analysis
