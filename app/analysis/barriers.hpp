#pragma once

#include <map>
#include <optional>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// Finds `barrier-divergence` and `skipped-barrier`. Barriers with a thread count are meant for part of a block, and
/// are left alone.
class Barriers final : public Check {
public:
    using Check::Check;

    void block_begin(BlockNumber block, std::span<const std::byte> shared) override;
    void barrier_arrive(const WarpStep& step, std::uint32_t barrier, std::uint32_t threads) override;
    void barrier_release(std::uint32_t barrier) override;
    void exited(const WarpStep& step) override;

private:
    struct Arrival {
        ThreadNumber thread;
        std::uint64_t site = 0;
        int line = 0;
    };

    struct Seat {
        /// The first arrival at each barrier that is being waited at, and the first from another instruction.
        std::map<std::uint32_t, std::pair<Arrival, std::optional<Arrival>>> waiting;
        std::optional<ThreadNumber> gone;  ///< The first thread to exit since the last release.
        std::uint32_t gone_count = 0;
        bool diverged = false;  ///< After that, the block's threads are out of step at every barrier.
    };

    [[nodiscard]] Seat& seat() { return seats_[seat_of(block())]; }

    std::vector<Seat> seats_{seats()};
};

}  // namespace gridlens::analysis
