#pragma once

#include <map>

#include "analysis/check.hpp"
#include "analysis/places.hpp"

namespace gridlens::analysis {

/// Finds `bad-mask`, and notes the shuffles from absent lanes.
class WarpMasks final : public Check {
public:
    using Check::Check;

    void outside_mask(const WarpStep& step, LaneMask members) override;
    std::uint32_t absent_value(const WarpStep& step) override;
    void absorb(const WarpMasks& other);

    /// Finds `absent-lane`. Many right reductions shuffle from absent lanes and then ignore what they got, so this runs
    /// a block again with other values for them, and reports only those that change what it writes or prints.
    void try_absent_lanes(const Device& device, const Places& places, Analysis& analysis, Progress& progress) const;

private:
    struct Absence {
        ThreadNumber first, last;
        std::uint64_t count = 0;

        void add(const Absence& more);
    };

    std::map<int, Absence> absences_;  ///< By line.
};

}  // namespace gridlens::analysis
