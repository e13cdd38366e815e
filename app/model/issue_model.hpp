#pragma once

#include <cstdint>
#include <vector>

#include "capture/capture.hpp"

// A model of how an SM's schedulers hide the wait for memory. Only its numbers of warps and schedulers come from the
// launch; what each warp does is the pattern, not the kernel.
namespace gridlens {

/// Over and over, a warp issues `work` instructions, the last of them a load, and then waits `latency` cycles.
struct IssuePattern {
    static constexpr std::uint32_t most_work = 100, most_latency = 600;

    std::uint32_t work = 4, latency = 20;

    bool operator==(const IssuePattern&) const = default;
};

/// The fewest warps that keep one scheduler issuing in every cycle.
[[nodiscard]] constexpr std::uint32_t warps_to_hide(IssuePattern pattern) {
    return 1 + ceil_div(pattern.latency, pattern.work);
}

enum class WarpState : std::uint8_t { stalled, eligible, issuing };

/// Warp w belongs to scheduler w mod their number. Each issues one instruction a cycle, from the same warp until that
/// stalls and then from the one that has been eligible for longest.
class IssueModel {
public:
    IssueModel(std::uint32_t warps, std::uint32_t schedulers, IssuePattern pattern);
    /// With the warps that the launch's fullest SM holds at once.
    IssueModel(const Capture& capture, IssuePattern pattern);

    [[nodiscard]] std::uint32_t warps() const { return static_cast<std::uint32_t>(states_.size()); }
    [[nodiscard]] std::uint32_t schedulers() const { return static_cast<std::uint32_t>(busy_.size()); }
    /// Those worth showing: three rounds of a warp that never waits for its scheduler.
    [[nodiscard]] std::uint32_t cycles() const { return cycles_; }
    [[nodiscard]] WarpState state(std::uint32_t warp, std::uint32_t cycle) const { return states_[warp][cycle]; }

    /// The share of cycles in which a scheduler issues, and the mean over all of them.
    [[nodiscard]] double busy(std::uint32_t scheduler) const { return busy_[scheduler]; }
    [[nodiscard]] double busy() const;

private:
    void run_scheduler(std::uint32_t scheduler, IssuePattern pattern);

    std::uint32_t cycles_;
    std::vector<std::vector<WarpState>> states_;  ///< By warp and cycle.
    std::vector<double> busy_;
};

}  // namespace gridlens
