#include "analysis/divergence.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/wording.hpp"

namespace gridlens::analysis {

void Divergence::executed(const WarpStep& step, std::uint32_t instructions) {
    Run& run = runs_[step.site];
    run.line = step.line;
    run.warp_steps += instructions;
    run.active_lanes +=
        std::uint64_t{instructions} * (step.active == UINT32_MAX ? warp_size : std::popcount(step.active));
}

void Divergence::branch(const WarpStep& step, LaneMask taken) {
    Branch& branch = branches_[step.site];
    ++branch.visits;
    if (taken == 0 || taken == step.active) return;

    if (branch.splits++ > 0 && job().launch.block_of(branch.one) <= block()) return;
    const LaneMask with_first = (taken >> std::countr_zero(step.active) & 1) != 0 ? taken : step.active & ~taken;
    branch.line = step.line;
    branch.one = first_of(step.warp, with_first);
    branch.other = first_of(step.warp, step.active & ~with_first);
    branch.lanes_one = std::popcount(with_first);
    branch.lanes_other = std::popcount(step.active & ~with_first);
}

void Divergence::absorb(const Divergence& other) {
    for (const auto& [site, more] : other.runs_.all()) {
        Run& run = runs_[site];
        run = {more.line, run.warp_steps + more.warp_steps, run.active_lanes + more.active_lanes};
    }
    for (const auto& [site, more] : other.branches_.all()) {
        Branch& branch = branches_[site];
        const std::uint64_t visits = branch.visits + more.visits, splits = branch.splits + more.splits;
        if (more.splits > 0 && (branch.splits == 0 || more.one < branch.one)) branch = more;
        branch.visits = visits;
        branch.splits = splits;
    }
}

void Divergence::report(Analysis& analysis) {
    for (const auto& [site, run] : runs_.all()) {
        analysis.lines[run.line].warp_steps += run.warp_steps;
        analysis.lines[run.line].active_lanes += run.active_lanes;
    }
    FindingLog found;
    for (const auto& [site, branch] : branches_.all()) {
        // A guard splits the few warps on the edge of the data, and that is as it should be.
        if (3 * branch.splits <= branch.visits) continue;
        const auto describe = [&] {
            Finding finding = finding_at(FindingKind::divergence, branch.line, job().launch, branch.one);
            finding.message = fmt::format(
                "{} and {} are in one warp but go different ways here, {} against {}, so the warp takes each way in "
                "turn while the other lanes wait. The branch splits a warp in {} of its {}{}. Where you can, let the "
                "threads of a warp decide alike.",
                thread_words(job().launch, branch.one, true), thread_words(job().launch, branch.other),
                counted(branch.lanes_one, "lane"), branch.lanes_other, with_commas(branch.splits),
                counted(branch.visits, "execution"), analysis.blocks_checked ? " in the blocks that were checked" : "");
            return finding;
        };
        found.add({FindingKind::divergence, branch.line}, {}, describe, branch.splits);
    }
    found.append_to(analysis.findings);
}

}  // namespace gridlens::analysis
