#include "run/speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "emulator/emulator.hpp"
#include "query/speed.hpp"
#include "run/revival.hpp"

namespace gridlens {
namespace {

bool lacks_cost(const Run& run) {
    return !cost_of(run.capture(), run.analysis.get()) && has_code(run.capture()) && !run.capture().timed_out();
}

bool lacks_time(const Run& run) {
    return run.capture().engine == EngineKind::gpu && run.repeatable() && !run.outcome.carried &&
           !run.analysis->plain_ns;
}

void add_time(const Run& run, Analysis& analysis, Runner& runner, Progress& progress) {
    // A race can lead the next run where this one did not go, and then nothing would guard it.
    const auto is_mistake = [](const Finding& finding) {
        return severity_of(finding.kind) == Severity::error && finding.kind != FindingKind::wrong_result;
    };
    if (!run.capture().light_probes && std::ranges::any_of(analysis.findings, is_mistake)) return;
    if (const std::optional<double> time = runner.plain_time_ns(run.outcome, progress))
        analysis.plain_ns = std::llround(*time);
}

void add_cost(const Run& run, Analysis& analysis, Progress& progress) {
    progress.begin("Modelling");
    try {
        const auto job = run.outcome.job ? run.outcome.job : revived_job(run.capture(), false);
        analysis.cost = emulator::cost_within_limit(*job, run.capture().device, progress);
        if (!analysis.cost) {
            analysis.remarks.push_back(
                fmt::format("The launch has no modelled cost, since the emulator would need more than the time limit "
                            "of {} s to count it.",
                            job->time_limit_s));
        }
    } catch (const Error& error) {
        analysis.remarks.push_back(fmt::format("The launch has no modelled cost: {}", error.what()));
    }
}

}  // namespace

bool lacks_speed(const Run& run) { return run.analysis && (lacks_cost(run) || lacks_time(run)); }

std::shared_ptr<const Analysis> with_speed(const Run& run, bool model, Runner& runner, Progress& progress) {
    if (!lacks_speed(run)) return run.analysis;
    Analysis analysis = *run.analysis;
    if (lacks_time(run)) add_time(run, analysis, runner, progress);
    if (model && lacks_cost(run)) add_cost(run, analysis, progress);
    return std::make_shared<const Analysis>(std::move(analysis));
}

}  // namespace gridlens
