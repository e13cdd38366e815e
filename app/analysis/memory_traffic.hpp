#pragma once

#include <map>
#include <set>

#include "analysis/check.hpp"
#include "analysis/places.hpp"
#include "model/access_cost.hpp"

namespace gridlens::analysis {

/// Counts sectors and bank passes by line, and finds `uncoalesced` and `bank-conflict`. Atomics are left out, as they
/// are from the profiler's load and store counts.
class MemoryTraffic final : public Check {
public:
    MemoryTraffic(const Job& job, const Places& places) : Check(job), places_(places) {}

    void access(const MemoryAccess& access) override;
    void absorb(const MemoryTraffic& other);
    void report(Analysis& analysis) override;

private:
    /// The accesses of one line to one buffer, or to shared memory, in one direction.
    struct Stream {
        int line = 0;
        bool shared = false, store = false;
        std::uint32_t allocation = 0;

        auto operator<=>(const Stream&) const = default;
    };
    struct Tally {
        AccessCounts counts;
        std::uint64_t wasteful = 0;  ///< Accesses that cost more than the fewest.
        bool is_gathered = false;
        AccessCost worst;
        std::uint32_t size = 0;
        ThreadNumber thread;  ///< The first lane of the worst access.
        Place place;
        std::set<std::uint64_t> sites;

        [[nodiscard]] std::uint32_t waste() const { return worst.cost - worst.fewest; }
    };
    /// An instruction's last access. The next mostly has the same pattern, and then the same cost.
    struct Last {
        Stream stream;
        Tally* tally = nullptr;
        LaneMask active = 0;
        std::array<std::uint32_t, warp_size>
            pattern{};  ///< The offsets, from the start of the first lane's sector or word.
        AccessCost cost;
    };

    [[nodiscard]] Finding describe(FindingKind kind, const Stream& stream, const Tally& tally) const;

    const Places& places_;
    std::map<Stream, Tally> tallies_;
    BySite<Last> last_;
};

}  // namespace gridlens::analysis
