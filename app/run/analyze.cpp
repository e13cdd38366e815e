#include <fmt/format.h>

#include <algorithm>

#include "analysis/causes/coverage.hpp"
#include "analysis/comparison.hpp"
#include "analysis/deeper_pass.hpp"
#include "capture/verdict.hpp"
#include "run/runner.hpp"

namespace gridlens {
namespace {

Analysis check_launch_again(const Setup& setup, const Outcome& outcome, Progress& progress) {
    Analysis analysis;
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
    const bool finished = std::ranges::count(capture.faults, FindingKind::timeout, &Finding::kind) == 0;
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
