#include "analysis/divergence.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/wording.hpp"

namespace gridlens::analysis {

void Divergence::executed(const WarpStep& step, std::uint32_t instructions) {
    LineCounts& counts = lines_[step.line];
    counts.warp_steps += instructions;
    counts.active_lanes += std::uint64_t{instructions} * std::popcount(step.active);
}

void Divergence::branch(const WarpStep& step, LaneMask taken) {
    Branch& branch = branches_[step.site];
    ++branch.visits;
    if (taken == 0 || taken == step.active) return;

    if (branch.splits++ > 0) return;
    const LaneMask with_first = (taken >> std::countr_zero(step.active) & 1) != 0 ? taken : step.active & ~taken;
    branch.line = step.line;
    branch.one = first_of(step.warp, with_first);
    branch.other = first_of(step.warp, step.active & ~with_first);
    branch.lanes_one = std::popcount(with_first);
    branch.lanes_other = std::popcount(step.active & ~with_first);
}

void Divergence::report(Analysis& analysis) {
    for (const auto& [line, counts] : lines_) {
        analysis.lines[line].warp_steps = counts.warp_steps;
        analysis.lines[line].active_lanes = counts.active_lanes;
    }
    FindingLog log;
    for (const auto& [site, branch] : std::map(branches_.begin(), branches_.end())) {
        // A guard splits the few warps on the edge of the data, and that is as it should be.
        if (3 * branch.splits <= branch.visits) continue;
        const auto describe = [&] {
            Finding finding = finding_at(FindingKind::divergence, branch.line, job().launch, branch.one);
            finding.message = fmt::format(
                "{} and {} are in one warp but go different ways here, {} against {}, so the warp takes each way in "
                "turn while the other lanes wait. The branch splits a warp in {} of its {}. Where you can, let the "
                "threads of a warp decide alike.",
                thread_words(job().launch, branch.one, true), thread_words(job().launch, branch.other),
                counted(branch.lanes_one, "lane"), branch.lanes_other, with_commas(branch.splits),
                counted(branch.visits, "execution"));
            return finding;
        };
        log.add(FindingKind::divergence, branch.line, describe, branch.splits);
    }
    log.append_to(analysis);
}

}  // namespace gridlens::analysis
