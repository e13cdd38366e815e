#include "analysis/deeper_pass.hpp"

#include <algorithm>

#include "analysis/barriers.hpp"
#include "analysis/divergence.hpp"
#include "analysis/memory_traffic.hpp"
#include "analysis/races.hpp"
#include "analysis/read_map.hpp"
#include "core/beside.hpp"

namespace gridlens::analysis {
namespace {

/// Hands each event to all checks.
class Checks : public emulator::Observer {
public:
    Checks(std::initializer_list<Check*> checks) : checks_(checks) {}

    void block_begin(BlockNumber block, std::span<const std::byte> shared) override {
        each(&Check::enter, block);
        each(&Check::block_begin, block, shared);
    }
    void block_end(bool finished) override {
        finished_ += finished;
        each(&Check::block_end, finished);
    }
    void executed(const WarpStep& step, std::uint32_t instructions) override {
        each(&Check::executed, step, instructions);
    }
    void access(const MemoryAccess& access) override { each(&Check::access, access); }
    void branch(const WarpStep& step, LaneMask taken) override { each(&Check::branch, step, taken); }
    void barrier_arrive(const WarpStep& step, std::uint32_t barrier, std::uint32_t threads) override {
        each(&Check::barrier_arrive, step, barrier, threads);
    }
    void barrier_release(std::uint32_t barrier) override { each(&Check::barrier_release, barrier); }
    void warp_sync(const WarpStep& step, emulator::WarpSync kind, LaneMask members) override {
        each(&Check::warp_sync, step, kind, members);
    }
    void fence(const WarpStep& step, emulator::Scope scope) override { each(&Check::fence, step, scope); }
    void exited(const WarpStep& step) override { each(&Check::exited, step); }

    /// One worker takes the blocks in order, which the race check needs and which makes the findings repeatable.
    std::vector<Fault> run(const Job& job, const Device& device, const PassOptions& options, Progress& progress) {
        return emulator::run_observed(
                   job, device, {.workers = 1, .budget = options.budget, .seed = options.seed},
                   [this](std::uint32_t) -> Observer& { return *this; }, progress)
            .faults;
    }
    void report(Analysis& analysis) { each(&Check::report, analysis); }
    [[nodiscard]] std::uint64_t finished() const { return finished_; }

private:
    template <typename Event, typename... Arguments>
    void each(Event event, Arguments&... arguments) {
        for (Check* check : checks_) (check->*event)(arguments...);
    }

    std::vector<Check*> checks_;
    std::uint64_t finished_ = 0;
};

bool has(const std::vector<Finding>& findings, FindingKind kind) {
    return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

/// Takes out what only follows from a fault: a thread that failed an assertion is missed at barriers, and a skipped
/// access leaves a cell unset or makes several threads write the 0 that it gave.
void drop_consequences(const std::vector<Finding>& faults, std::vector<Finding>& findings) {
    std::erase_if(findings, [&](const Finding& finding) {
        const bool asserted = has(faults, FindingKind::assertion);
        const bool same_line = std::ranges::count(faults, finding.line, &Finding::line) > 0;
        switch (finding.kind) {
            case FindingKind::skipped_barrier: return asserted;
            case FindingKind::uninitialized_read: return asserted || same_line || has(faults, FindingKind::misaligned);
            case FindingKind::redundant_write: return same_line;
            default: return severity_of(finding.kind) == Severity::note && same_line;
        }
    });
}

}  // namespace

void run_deeper_pass(const Capture& capture, const Job& optimised, const Job& as_written, const PassOptions& options,
                     Analysis& analysis, Progress& progress) {
    const Places optimised_places(optimised, options.shared_types), places(as_written, options.shared_types);
    MemoryTraffic traffic(optimised, optimised_places);
    Checks counting{&traffic};
    Races races(as_written, capture, places);
    Barriers barriers(as_written);
    Divergence divergence(as_written);
    ReadMap reads(as_written);
    Checks checking{&races, &barriers, &divergence, &reads};

    Progress beside;
    const std::stop_callback cancel_both(progress.stop_token(), [&] { beside.cancel(); });
    // Where there are no threads, it runs after the other.
    auto counted = std::async(beside_if_possible, [&] { counting.run(optimised, capture.device, options, beside); });
    const std::vector<Fault> faults = checking.run(as_written, capture.device, options, progress);
    counted.get();

    counting.report(analysis);
    checking.report(analysis);
    const std::uint64_t finished = std::min(counting.finished(), checking.finished());
    if (finished < capture.launch.blocks()) analysis.blocks_checked = finished;
    // The optimiser may have removed a faulty access, but the source is still wrong.
    std::vector<Finding> all_faults = describe_faults(faults, as_written);
    drop_consequences(all_faults, analysis.findings);
    for (Finding& fault : all_faults) {
        if (fault.kind != FindingKind::timeout && !has(capture.faults, fault.kind))
            analysis.findings.push_back(std::move(fault));
    }
}

}  // namespace gridlens::analysis
