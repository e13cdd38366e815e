#include <fmt/format.h>

#include <algorithm>

#include "analysis/causes/coverage.hpp"
#include "analysis/comparison.hpp"
#include "analysis/deeper_pass.hpp"
#include "binding/variables.hpp"
#include "capture/verdict.hpp"
#include "emulator/emulator.hpp"
#include "ptx/driver_state.hpp"
#include "run/children.hpp"
#include "run/runner.hpp"

namespace gridlens {
namespace {

/// Runs the grids that device code launches once more, on the emulator, and checks each by itself.
void check_children(const Outcome& outcome, const analysis::PassOptions& options, Analysis& analysis,
                    Progress& progress) {
    const auto engine = emulator::make_engine(outcome.capture->device, options.seed);
    const auto run_checked = [&](const Job& job, std::uint32_t depth) {
        Capture capture = engine->run(job, progress);
        capture.faults.clear();
        if (depth == 0) return capture;
        Job optimised = job;  // With no room in its queue, whose accesses are none of the user's.
        std::erase_if(optimised.allocations, [](const Allocation& each) { return each.symbol == ptx::child_queue; });
        bind_variables(optimised);
        const auto as_written =
            outcome.job_as_written ? with_module(optimised, outcome.job_as_written->module) : nullptr;
        Analysis own;
        analysis::run_deeper_pass(capture, optimised, as_written ? *as_written : optimised, options, own, progress);
        std::ranges::copy_if(own.findings, std::back_inserter(capture.faults),
                             [](const Finding& each) { return severity_of(each.kind) != Severity::note; });
        return capture;
    };
    for (Finding& finding : run_with_children(*outcome.job, run_checked, progress).faults) {
        const auto is_known = [&](const Finding& old) { return old.kind == finding.kind && old.line == finding.line; };
        if (finding.kind == FindingKind::timeout) {
            finding.kind = FindingKind::incomplete;
            finding.message =
                "The checks for races and unset reads stopped at the time limit, before the last of the grids that "
                "device code launched.";
        }
        if (std::ranges::none_of(outcome.capture->faults, is_known)) analysis.findings.push_back(std::move(finding));
    }
}

Analysis check_launch_again(const Setup& setup, const Outcome& outcome, Progress& progress) {
    Analysis analysis;
    const Capture& capture = *outcome.capture;
    const Job& job = *outcome.job;
    try {
        if (setup.check) {
            const analysis::PassOptions options{setup.seed, std::chrono::duration<double>(job.time_limit_s)};
            analysis::run_deeper_pass(capture, job, outcome.job_as_written ? *outcome.job_as_written : job, options,
                                      analysis, progress);
            if (!capture.children.empty()) check_children(outcome, options, analysis, progress);
        }
        if (!capture.children.empty() || !capture.all_writers_known) return analysis;
        for (Finding& finding : analysis::check_coverage(capture, job, progress))
            analysis.findings.push_back(std::move(finding));
    } catch (const Error& error) {
        analysis.remarks.push_back(fmt::format("The deeper checks could not run: {}", error.what()));
        if (setup.check && !analysis.memory)
            analysis.findings.push_back(analysis::incomplete(job, 0,
                                                             "They run on the emulator, which cannot run this kernel; "
                                                             "NVIDIA's compute-sanitizer can check it on a GPU."));
    }
    return analysis;
}

void name_headers(Analysis& analysis, const ptx::Module& module) {
    for (Finding& finding : analysis.findings) name_headers(finding, module);
    for (auto& [line, counts] : analysis.lines) {
        if (counts.header.empty()) counts.header = module.header_at(line);
    }
}

}  // namespace

std::shared_ptr<const Analysis> analyze(const Setup& setup, const Outcome& outcome, Progress& progress) {
    const Capture& capture = *outcome.capture;
    Analysis analysis = outcome.saved_analysis ? *outcome.saved_analysis : Analysis{};
    progress.begin("Checking");
    // A timeout leaves threads half done, and all else that would be found follows from that.
    const bool finished = !capture.timed_out();
    if (outcome.job && finished) analysis = check_launch_again(setup, outcome, progress);
    for (const auto& [name, reference] : setup.expected) {
        const CapturedBuffer& buffer = capture.buffer(name);
        std::erase_if(analysis.findings, [&](const Finding& old) {
            return old.kind == FindingKind::wrong_result && old.buffer == buffer.name;
        });
        if (finished)
            analysis::compare_buffer(capture, buffer, reference, setup.tolerance, outcome.job.get(), analysis,
                                     progress);
    }
    if (outcome.job) {
        for (Finding& finding : analysis.findings) mention_guesses(finding, capture.kernel);
        name_headers(analysis, *outcome.job->module);
        if (outcome.job_as_written) name_headers(analysis, *outcome.job_as_written->module);
    }
    return std::make_shared<const Analysis>(std::move(analysis));
}

}  // namespace gridlens
