#include <fmt/format.h>

#include <algorithm>

#include "analysis/comparison.hpp"
#include "analysis/coverage.hpp"
#include "analysis/deeper_pass.hpp"
#include "capture/verdict.hpp"
#include "run/runner.hpp"

namespace gridlens {
namespace {

void check_launch_again(const Setup& setup, const Outcome& outcome, Analysis& analysis, Progress& progress) {
    const Capture& capture = *outcome.capture;
    const Job& job = *outcome.job;
    try {
        if (setup.check) {
            const analysis::PassOptions options{outcome.shared_types, setup.seed,
                                                std::chrono::duration<double>(job.time_limit_s)};
            analysis::run_deeper_pass(capture, job, outcome.job_as_written ? *outcome.job_as_written : job, options,
                                      analysis, progress);
        }
        for (Finding& finding : analysis::check_coverage(capture, job, progress))
            analysis.findings.push_back(std::move(finding));
    } catch (const Error& error) {
        analysis.remarks.push_back(fmt::format("The deeper checks could not run: {}", error.what()));
    }
}

}  // namespace

std::shared_ptr<const Analysis> analyze(const Setup& setup, const Outcome& outcome, Progress& progress) {
    const Capture& capture = *outcome.capture;
    Analysis analysis = outcome.saved_analysis ? *outcome.saved_analysis : Analysis{};
    progress.begin("Checking");
    // A timeout leaves threads half done, and all else that would be found follows from that.
    const bool finished = std::ranges::count(capture.faults, FindingKind::timeout, &Finding::kind) == 0;
    for (const auto& [name, reference] : setup.expected) {
        const CapturedBuffer& buffer = capture.buffer(name);
        std::erase_if(analysis.findings, [&](const Finding& old) {
            return old.kind == FindingKind::wrong_result && old.buffer == buffer.name;
        });
        if (finished)
            analysis::compare_buffer(capture, buffer, reference, setup.tolerance, outcome.job.get(), analysis,
                                     progress);
    }
    if (outcome.job && finished) {
        check_launch_again(setup, outcome, analysis, progress);
        for (Finding& finding : analysis.findings) mention_guesses(finding, capture.kernel);
    }
    return std::make_shared<const Analysis>(std::move(analysis));
}

}  // namespace gridlens
