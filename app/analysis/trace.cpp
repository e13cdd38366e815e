#include "analysis/trace.hpp"

#include <algorithm>

#include "analysis/check.hpp"

namespace gridlens::analysis {
namespace {

class TraceRecorder : public emulator::Observer {
public:
    TraceRecorder(BlockTrace& trace, std::size_t most_bytes, Progress& run)
        : trace_(trace), most_bytes_(most_bytes), run_(run) {}

    void block_begin(BlockNumber /*block*/, std::span<const std::byte> shared) override { shared_ = shared; }
    void block_end(bool finished) override { trace_.complete = recording() && finished; }

    void executed(const WarpStep& at, std::uint32_t /*instructions*/) override {
        if (!recording()) return;
        const bool again = std::ranges::find(sites_, at.site) != sites_.end();
        if (again || !continues(at) || trace_.steps.back().arrived != 0) begin(at);
        sites_.push_back(at.site);
        step(at);
    }

    void access(const MemoryAccess& access) override {
        if (!recording()) return;
        ++step(access.step).accesses;
        const bool shared = access.space == ptx::Space::shared;
        const LaneMask active = access.step.active;
        TracedAccess& traced = trace_.accesses.emplace_back(
            access.kind, access.space, access.allocation, access.size, active,
            (shared ? bank_passes : sectors_of)(access.offsets, active, access.size), trace_.values.size());
        trace_.values.resize(traced.values + warp_size * access.size);
        for_each_lane(active, [&](std::uint32_t lane) {
            traced.offsets[lane] = access.offsets[lane];
            keep(traced, lane, access.kind == Fault::Access::load ? access.before(lane) : access.stored(lane));
        });
        atomic_pending_ = shared && access.kind == Fault::Access::atomic;
    }

    void branch(const WarpStep& at, LaneMask taken) override {
        if (!recording() || taken == 0 || taken == at.active) return;
        step(at).parted = (taken >> std::countr_zero(at.active) & 1) != 0 ? at.active & ~taken : taken;
    }

    void barrier_arrive(const WarpStep& at, std::uint32_t barrier, std::uint32_t /*threads*/) override {
        if (!recording()) return;
        step(at).arrived |= at.active;
        warps_at_[barrier] |= 1U << at.warp;
    }

    void barrier_release(std::uint32_t barrier) override {
        if (recording()) trace_.steps.back().released |= std::exchange(warps_at_[barrier], 0);
    }

    void exited(const WarpStep& at) override {
        if (recording()) step(at).exited |= at.active;
    }

private:
    /// Comes before each event, which is also the first moment at which an atomic's result can be read.
    bool recording() {
        if (std::exchange(atomic_pending_, false)) {
            const TracedAccess& atomic = trace_.accesses.back();
            for_each_lane(atomic.active, [&](std::uint32_t lane) {
                keep(atomic, lane, shared_.subspan(atomic.offsets[lane], atomic.size));
            });
        }
        const std::size_t bytes = trace_.steps.size() * sizeof(TracedStep) +
                                  trace_.accesses.size() * sizeof(TracedAccess) + trace_.values.size();
        if (bytes >= most_bytes_) run_.cancel();
        return bytes < most_bytes_;
    }

    void keep(const TracedAccess& access, std::uint32_t lane, std::span<const std::byte> value) {
        std::ranges::copy(value, &trace_.values[access.values + std::size_t{lane} * access.size]);
    }

    [[nodiscard]] bool continues(const WarpStep& at) const {
        if (trace_.steps.empty()) return false;
        const TracedStep& last = trace_.steps.back();
        return last.warp == at.warp && (last.line == at.line || last.line == 0 || at.line == 0);
    }

    void begin(const WarpStep& at) {
        trace_.steps.push_back(
            {.warp = at.warp, .line = at.line, .first_access = static_cast<std::uint32_t>(trace_.accesses.size())});
        sites_.clear();
    }

    /// A warp can take up its turn in the middle of a line, with no word of that line beforehand.
    TracedStep& step(const WarpStep& at) {
        if (!continues(at)) begin(at);
        TracedStep& last = trace_.steps.back();
        last.active |= at.active;
        if (last.line == 0) last.line = at.line;
        return last;
    }

    BlockTrace& trace_;
    std::size_t most_bytes_;
    Progress& run_;
    std::span<const std::byte> shared_;
    std::vector<std::uint64_t> sites_;                 ///< Those that the last step has passed.
    std::map<std::uint32_t, std::uint32_t> warps_at_;  ///< By barrier.
    bool atomic_pending_ = false;
};

}  // namespace

bool TracedAccess::conflicts() const {
    if (shared()) return cost.cost > cost.fewest;
    return space == ptx::Space::global && cost.cost >= 2 * cost.fewest && cost.cost >= cost.fewest + 3;
}

BlockTrace trace_block(std::shared_ptr<const Job> job, const Device& device, BlockNumber block,
                       const TraceOptions& options, Progress& progress) {
    BlockTrace trace{.job = std::move(job), .block = block};
    trace.shared = emulator::shared_layout(*trace.job);
    Progress run;
    const std::stop_callback cancel_run(progress.stop_token(), [&] { run.cancel(); });
    TraceRecorder recorder(trace, options.most_bytes, run);
    try {
        emulator::run_observed(
            *trace.job, device, {.workers = 1, .blocks = {block}, .seed = options.seed},
            [&](std::uint32_t) -> emulator::Observer& { return recorder; }, run);
    } catch (const Cancelled&) {
        progress.throw_if_cancelled();  // Otherwise the recorder was full, and stopped the run itself.
    }
    return trace;
}

}  // namespace gridlens::analysis
