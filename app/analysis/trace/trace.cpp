#include "analysis/trace/trace.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <unordered_set>

#include "analysis/check.hpp"
#include "analysis/trace/arrays.hpp"
#include "analysis/trace/locals_log.hpp"

namespace gridlens::analysis {
namespace {

class TraceRecorder : public emulator::Observer {
public:
    TraceRecorder(BlockTrace& trace, std::size_t most_bytes, Progress& run)
        : trace_(trace),
          most_bytes_(most_bytes),
          run_(run),
          flow_(*trace.job->module, trace.job->launch.warps_per_block(), trace.blends),
          locals_(trace),
          live_threads_(trace.job->launch.threads_per_block()) {}

    void block_end(bool finished) override { trace_.complete = recording() && finished; }

    void executed(const WarpStep& at, std::uint32_t /*instructions*/) override {
        if (!recording()) return;
        const bool again = std::ranges::find(sites_, at.site) != sites_.end();
        if (again || !continues(at) || (trace_.steps.back().arrived | trace_.steps.back().released) != 0) begin(at);
        sites_.push_back(at.site);
        step(at);
    }

    void reached(const WarpStep& at, const emulator::Position& position) override {
        if (!recording()) return;
        flow_.reached(at, position);
        locals_.reached(at, position);
    }

    void local_access(const WarpStep& at, Fault::Access kind, std::uint32_t size,
                      const std::uint32_t* offsets) override {
        if (recording()) flow_.local_access(at, kind, size, offsets);
    }

    void assigned(const WarpStep& at, std::uint32_t function, std::uint32_t local,
                  const std::uint64_t* values) override {
        if (!recording()) return;
        step(at);
        flow_.pass(at);
        locals_.assigned(at, function, local, values, flow_.latest(at.warp));
    }

    void access(const MemoryAccess& access) override {
        if (!recording()) return;
        ++step(access.step).accesses;
        const bool shared = access.space == ptx::Space::shared;
        const LaneMask active = access.step.active;
        TracedAccess& traced = trace_.accesses.emplace_back(
            access.kind, access.space, access.allocation, access.size, trace_.steps.size() - 1, active,
            (shared ? bank_passes : sectors_of)(access.offsets, active, access.size), trace_.values.size());
        trace_.values.resize(traced.values + warp_size * access.size);
        for_each_lane(active, [&](std::uint32_t lane) {
            traced.offsets[lane] = access.offsets[lane];
            std::ranges::copy(access.kind == Fault::Access::load ? access.before(lane) : access.stored(lane),
                              &trace_.values[traced.values + std::size_t{lane} * access.size]);
        });
        follow_values(access);
    }

    void branch(const WarpStep& at, LaneMask taken) override {
        if (!recording() || taken == 0 || taken == at.active) return;
        step(at).parted = (taken >> std::countr_zero(at.active) & 1) != 0 ? at.active & ~taken : taken;
    }

    void barrier_arrive(const WarpStep& at, std::uint32_t barrier, std::uint32_t /*threads*/) override {
        if (!recording()) return;
        step(at).arrived |= at.active;
        Gathering& gathering = barriers_[barrier];
        gathering = {gathering.warps | 1U << at.warp, gathering.threads + std::popcount(at.active), at.line};
    }

    void barrier_release(std::uint32_t barrier) override {
        if (!recording()) return;
        const Gathering gathering = std::exchange(barriers_[barrier], {});
        trace_.steps.back().released |= gathering.warps;
        if (gathering.threads >= live_threads_)
            trace_.phases.push_back({static_cast<std::uint32_t>(trace_.steps.size() - 1), gathering.line});
    }

    void exited(const WarpStep& at) override {
        if (!recording()) return;
        step(at).exited |= at.active;
        live_threads_ -= std::popcount(at.active);
    }

private:
    struct Gathering {
        std::uint32_t warps = 0, threads = 0;
        int line = 0;
    };

    void follow_values(const MemoryAccess& access) {
        const auto number = static_cast<std::uint32_t>(trace_.accesses.size() - 1);
        const TracedAccess& traced = trace_.accesses.back();
        const ptx::Instruction* instruction = flow_.pass(access.step);
        const std::uint32_t warp = access.step.warp;
        for_each_lane(traced.active, [&](std::uint32_t lane) {
            const std::optional<Spot> first = trace_.spot_of(traced, lane);
            if (!first) return;
            TracedArray& array = trace_.arrays[first->array];
            if (!std::exchange(array.used, true) && array.shared && instruction) retype_bytes(array, *instruction);
            const Sources read = access.kind == Fault::Access::store ? 0 : read_by(number, lane);
            const Sources written =
                access.kind == Fault::Access::load ? 0 : flow_.blend(read, flow_.latest(warp)[lane]);
            flow_.loaded(warp, lane, read);
            trace_.for_each_spot(traced, lane, [&](Spot spot) {
                if (access.kind != Fault::Access::load)
                    trace_.changes.push_back({spot, number, warp * warp_size + lane, written});
                if (read != 0 && !array.shared && read_.insert(std::bit_cast<std::uint64_t>(spot)).second)
                    trace_.first_reads.push_back({spot, number});
            });
        });
        memory_ = access.memory;
    }

    /// Comes before each event, which is also the first moment at which the last write can be read back.
    bool recording() {
        for (; settled_ < trace_.changes.size(); ++settled_) {
            Change& change = trace_.changes[settled_];
            const TracedArray& array = trace_.arrays[change.spot.array];
            const std::size_t size = size_of(array.layout.scalar);
            std::memcpy(&change.bits, &memory_[array.offset + change.spot.index * size], size);
        }
        const auto bytes_of = [](const auto&... lists) { return (std::span(lists).size_bytes() + ...); };
        const std::size_t bytes =
            locals_.bytes() + bytes_of(trace_.steps, trace_.accesses, trace_.values, trace_.changes, trace_.first_reads,
                                       trace_.blends, trace_.assigned_sources);
        if (bytes >= most_bytes_) run_.cancel();
        return bytes < most_bytes_;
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
    ValueFlow flow_;
    LocalsLog locals_;
    std::uint32_t live_threads_;
    std::vector<std::uint64_t> sites_;  ///< Those that the last step has passed.
    std::map<std::uint32_t, Gathering> barriers_;
    std::unordered_set<std::uint64_t> read_;  ///< The spots of buffers.
    std::span<const std::byte> memory_;       ///< Of the last access.
    std::size_t settled_ = 0;                 ///< The changes that have their bits.
};

}  // namespace

bool TracedAccess::conflicts() const {
    if (shared()) return cost.cost > cost.fewest;
    return space == ptx::Space::global && cost.cost >= 2 * cost.fewest && cost.cost >= cost.fewest + 3;
}

std::optional<Spot> BlockTrace::spot_of(const TracedAccess& access, std::uint32_t lane) const {
    const std::uint32_t offset = access.offsets[lane];
    if (!access.shared() && job->allocations[access.allocation].internal) return std::nullopt;
    if (!access.shared()) return Spot{access.allocation, offset / size_of(arrays[access.allocation].layout.scalar)};
    for (auto i = static_cast<std::uint32_t>(job->allocations.size()); i < arrays.size(); ++i) {
        const TracedArray& array = arrays[i];
        if (offset - array.offset < array.layout.bytes())
            return Spot{i, (offset - array.offset) / size_of(array.layout.scalar)};
    }
    return std::nullopt;
}

BlockTrace trace_block(std::shared_ptr<const Job> job, const Device& device, BlockNumber block,
                       const TraceOptions& options, Progress& progress) {
    BlockTrace trace{.job = std::move(job), .block = block};
    trace.arrays = arrays_of(*trace.job);
    Progress run;
    const std::stop_callback cancel_run(progress.stop_token(), [&] { run.cancel(); });
    TraceRecorder recorder(trace, options.most_bytes, run);
    try {
        emulator::run_observed(
            *trace.job, device, {.workers = 1, .blocks = {block}, .seed = options.seed, .inside_threads = true},
            [&](std::uint32_t) -> emulator::Observer& { return recorder; }, run);
    } catch (const Cancelled&) {
        progress.throw_if_cancelled();  // Otherwise the recorder was full, and stopped the run itself.
    }
    if (!trace.steps.empty() && (trace.phases.empty() || trace.phases.back().last_step + 1 < trace.steps.size()))
        trace.phases.push_back({static_cast<std::uint32_t>(trace.steps.size() - 1)});
    trace.changes_by_spot.resize(trace.changes.size());
    std::iota(trace.changes_by_spot.begin(), trace.changes_by_spot.end(), 0);
    std::ranges::stable_sort(trace.changes_by_spot, {},
                             [&](std::uint32_t change) { return trace.changes[change].spot; });
    return trace;
}

}  // namespace gridlens::analysis
