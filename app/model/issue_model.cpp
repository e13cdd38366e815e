#include "model/issue_model.hpp"

#include <algorithm>
#include <numeric>

namespace gridlens {
namespace {

std::uint32_t resident_warps(const Capture& capture) {
    const std::uint32_t blocks =
        std::min(std::ranges::max(capture.counts.blocks_on_sm), capture.occupancy.blocks_per_sm);
    return blocks * capture.launch.warps_per_block();
}

}  // namespace

IssueModel::IssueModel(std::uint32_t warps, std::uint32_t schedulers, IssuePattern pattern)
    : cycles_(3 * (pattern.work + pattern.latency)),
      states_(warps, std::vector<WarpState>(cycles_)),
      busy_(std::max(schedulers, 1U)) {
    for (std::uint32_t scheduler = 0; scheduler < this->schedulers(); ++scheduler) run_scheduler(scheduler, pattern);
}

IssueModel::IssueModel(const Capture& capture, IssuePattern pattern)
    : IssueModel(resident_warps(capture), capture.device.schedulers, pattern) {}

void IssueModel::run_scheduler(std::uint32_t scheduler, IssuePattern pattern) {
    struct Warp {
        std::uint32_t number, eligible_from = 0, issued = 0;
    };
    std::vector<Warp> own;
    for (std::uint32_t warp = scheduler; warp < warps(); warp += schedulers()) own.push_back({warp});

    std::uint32_t issues = 0;
    for (std::uint32_t cycle = 0; cycle < cycles_; ++cycle) {
        for (const Warp& warp : own)
            states_[warp.number][cycle] = warp.eligible_from <= cycle ? WarpState::eligible : WarpState::stalled;
        // The warp that is issuing stays the one that has been eligible for longest, until it stalls.
        const auto chosen = std::ranges::min_element(own, {}, &Warp::eligible_from);
        if (chosen == own.end() || chosen->eligible_from > cycle) continue;
        states_[chosen->number][cycle] = WarpState::issuing;
        ++issues;
        if (++chosen->issued % pattern.work == 0) chosen->eligible_from = cycle + 1 + pattern.latency;
    }
    busy_[scheduler] = static_cast<double>(issues) / cycles_;
}

double IssueModel::busy() const { return std::accumulate(busy_.begin(), busy_.end(), 0.0) / schedulers(); }

}  // namespace gridlens
