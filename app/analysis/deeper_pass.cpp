#include "analysis/deeper_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/barriers.hpp"
#include "analysis/block_order.hpp"
#include "analysis/check_team.hpp"
#include "analysis/code_traits.hpp"
#include "analysis/divergence.hpp"
#include "analysis/layout_checks.hpp"
#include "analysis/memory_traffic.hpp"
#include "analysis/races/races.hpp"
#include "analysis/read_map.hpp"
#include "analysis/warp_masks.hpp"
#include "core/beside.hpp"
#include "core/text.hpp"

namespace gridlens::analysis {
namespace {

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

bool has_twin(const std::vector<Finding>& findings, const Finding& finding) {
    return std::ranges::any_of(
        findings, [&](const Finding& each) { return each.kind == finding.kind && each.line == finding.line; });
}

class DeeperPass {
public:
    DeeperPass(const Capture& capture, const Job& optimised, const Job& as_written, const PassOptions& options,
               Progress& progress)
        : capture_(capture),
          optimised_(optimised),
          as_written_(as_written),
          progress_(progress),
          optimised_places_(optimised),
          places_(as_written_),
          signals_(signals_of(optimised)),
          spins_(plain_spins(*as_written.module, as_written.entry())),
          options_{.budget = options.budget, .seed = options.seed} {
        // Blocks that wait for each other expect to be started in order.
        if (!in_order()) options_.blocks = edges_first(optimised.launch.grid);
        const bool independent = !signals_.across_blocks && spins_.empty() && !optimised.launch.has_clusters();
        options_.workers = independent ? std::min(usable_cores, optimised.launch.blocks()) : 1;
        if (!spins_.empty()) as_written_.time_limit_s = std::min(as_written_.time_limit_s, 1.0);
    }

    void run(Analysis& analysis) {
        if (!check(analysis)) {
            options_.workers = 1;
            check(analysis);
        }
        if (analysis.blocks_checked && !met_.empty()) {
            for (Finding& finding : races_among(met_, false)) {
                if (!has_twin(analysis.findings, finding)) analysis.findings.push_back(std::move(finding));
            }
        }
        keep_blocks(checked_);
        advise_fences(analysis.findings);
        count(analysis);

        // The optimiser may have removed a faulty access, but the source is still wrong.
        std::vector<Finding> faults = describe_faults(faults_, as_written_);
        drop_consequences(faults, analysis.findings);
        for (Finding& fault : faults) {
            if (fault.kind != FindingKind::timeout && !has(capture_.faults, fault.kind))
                analysis.findings.push_back(std::move(fault));
        }
        if (!analysis.blocks_checked) return;
        for (Finding& finding : analysis.findings) finding.partial = true;
        analysis.findings.push_back(
            incomplete(optimised_, *analysis.blocks_checked, why_incomplete(has(faults, FindingKind::timeout))));
    }

private:
    [[nodiscard]] bool in_order() const { return signals_.waits || optimised_.launch.has_clusters(); }

    /// False, with nothing reported, where two blocks met among several workers.
    bool check(Analysis& analysis) {
        RaceGround ground{as_written_, places_, {as_written_, capture_, options_.workers > 1}, spins_};
        emulator::ObserveOptions options = options_;
        options.enough = &ground.blocks_met;
        const auto team = [&] {
            return CheckTeam(Races(ground), Barriers(as_written_), Divergence(as_written_), ReadMap(as_written_),
                             WarpMasks(as_written_), Padding(as_written_, places_),
                             SharedAliases(as_written_, places_));
        };
        auto [checks, run] = run_checks(as_written_, capture_.device, options, team, progress_);
        if (ground.blocks_met) {
            met_ = ground.met;
            return false;
        }
        checked_ = run.blocks_done;
        faults_ = std::move(run.faults);
        if (checked_ < capture_.launch.blocks()) analysis.blocks_checked = checked_;
        checks.report(analysis);
        checks.get<WarpMasks>().try_absent_lanes(capture_.device, places_, analysis, progress_);
        return true;
    }

    /// Later runs take the same blocks as the first, and at least one.
    void keep_blocks(std::uint64_t count) {
        if (count == capture_.launch.blocks()) return;
        std::vector<BlockNumber>& blocks = options_.blocks;
        blocks.resize(std::max<std::uint64_t>(count, 1));
        for (std::uint32_t i = 0; in_order() && i < blocks.size(); ++i) blocks[i] = capture_.launch.block_started(i);
    }

    [[nodiscard]] std::vector<Finding> races_among(const std::vector<BlockNumber>& blocks,
                                                   bool supposing_fences) const {
        RaceGround ground{as_written_, places_, {as_written_, capture_, false}, spins_, supposing_fences};
        const emulator::ObserveOptions options{
            .workers = 1, .blocks = blocks, .budget = options_.budget, .seed = options_.seed};
        Analysis found;
        run_checks(
            as_written_, capture_.device, options, [&] { return CheckTeam(Races(ground)); }, progress_)
            .first.report(found);
        return std::move(found.findings);
    }

    /// For the races that would go away if the kernel's signals had their fences.
    void advise_fences(std::vector<Finding>& findings) const {
        // Within a block, a counter that merely comes between two accesses would seem to order them.
        const auto may_lack_fences = [&](const Finding& race) {
            return race.accesses.size() == 2 &&
                   (signals_.flags || (signals_.across_blocks && race.accesses[0].block != race.accesses[1].block));
        };
        if (!signals_.has_atomics && !signals_.flags) return;
        if (std::ranges::none_of(findings, may_lack_fences)) return;
        const std::vector<Finding> remaining = races_among(options_.blocks, true);
        for (Finding& race : findings) {
            const auto same_data = [&](const Finding& other) {
                return other.kind == race.kind && other.buffer == race.buffer;
            };
            if (may_lack_fences(race) && std::ranges::none_of(remaining, same_data)) give_advice(race, fence_advice);
        }
    }

    void count(Analysis& analysis) const {
        const auto team = [&] {
            return CheckTeam(MemoryTraffic(optimised_, optimised_places_), DefaultLimits(optimised_),
                             SharedAliases(optimised_, optimised_places_));
        };
        auto [checks, run] = run_checks(optimised_, capture_.device, options_, team, progress_);
        if (run.blocks_done < checked_) analysis.blocks_checked = run.blocks_done;
        checks.get<MemoryTraffic>().report(analysis);
        checks.get<DefaultLimits>().report(analysis);
        // As written, an array that is handed to a function loses its name.
        if (!has(analysis.findings, FindingKind::aliased_shared)) checks.get<SharedAliases>().report(analysis);
    }

    [[nodiscard]] std::string why_incomplete(bool stuck) const {
        if (stuck && !capture_.launch.cooperative && (signals_.waits || !spins_.empty()))
            return "The checks run one block after another, so they cannot follow a block that waits for a later one.";
        const double seconds = options_.budget.count();
        if (stuck)
            return fmt::format("One block took over {} s to check: raise --time-limit, or use less data.", seconds);
        return fmt::format(
            "They stopped at the time limit of {} s{}. About --time-limit {} would cover the rest; so would smaller "
            "data.",
            seconds, in_order() ? "" : ", having taken the corners and edges first",
            std::ceil(1.5 * seconds * capture_.launch.blocks() / std::max<double>(checked_, 1)));
    }

    const Capture& capture_;
    const Job& optimised_;
    Job as_written_;
    Progress& progress_;
    Places optimised_places_, places_;
    Signals signals_;
    std::set<int> spins_;
    emulator::ObserveOptions options_;

    std::vector<BlockNumber> met_;
    std::uint64_t checked_ = 0;
    std::vector<Fault> faults_;
};

}  // namespace

void run_deeper_pass(const Capture& capture, const Job& optimised, const Job& as_written, const PassOptions& options,
                     Analysis& analysis, Progress& progress) {
    DeeperPass(capture, optimised, as_written, options, progress).run(analysis);
}

Finding incomplete(const Job& job, std::uint64_t checked, std::string_view why) {
    return {.kind = FindingKind::incomplete,
            .line = job.entry().line,
            .message = fmt::format(
                "The checks for races and unset reads covered {} of the {}, so the others may hide mistakes. {}",
                with_commas(checked), counted(job.launch.blocks(), "block"), why)};
}

}  // namespace gridlens::analysis
