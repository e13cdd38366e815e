#include "workspace/stepper.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"

namespace gridlens {

void Stepper::follow(const Run& run, const Selection& selection) {
    const bool same_source = std::exchange(source_, run.setup.source) == run.setup.source;
    block_ =
        selection.block.value_or(same_source && block_.value < run.capture().launch.blocks() ? block_ : BlockNumber{});
    const Traced traced = tracer.request(run.outcome, run.setup.seed, block_);
    const bool empty = traced.trace && traced.trace->steps.empty();
    why_not_ = empty ? "This block ran no line of the source." : traced.why_not;
    if (const auto fresh = empty ? nullptr : traced.trace; fresh != trace_) {
        if (!goal_ && same_source && trace_) {
            goal_ = {.phase = unit_ == StepUnit::phase ? std::optional(phase()) : std::nullopt};
            if (picked) goal_->cell = spot_text(*trace_, *picked);
            carried_ = true;
        }
        if (!goal_ || (carried_ && !same_source)) goal_.emplace();
        trace_ = fresh;
        picked.reset();
        race.reset();
        step_ = 0;
    }
    const bool other_warp = selection.warp && (selection.warp != seen_.warp || selection.thread != seen_.thread);
    seen_ = selection;
    if (!trace_) return;
    if (!goal_ && other_warp && unit_ != StepUnit::phase) goal_ = {.line = line()};
    if (!goal_) return;
    try {
        arrive(*std::exchange(goal_, std::nullopt));
    } catch (const Error&) {
        if (!std::exchange(carried_, false)) throw;
    }
    carried_ = false;
}

void Stepper::arrive(const BlockGoal& goal) {
    const analysis::BlockTrace& trace = *trace_;
    const Launch& launch = trace.job->launch;
    playing = goal.play;
    picked = goal.finding ? spot_of(trace, *goal.finding) : std::nullopt;
    race = goal.finding && goal.finding->accesses.size() == 2 ? goal.finding : std::nullopt;
    const int line = goal.finding ? goal.finding->line : goal.line;
    if (goal.finding || goal.step) unit_ = StepUnit::line;
    if (goal.phase) unit_ = StepUnit::phase;

    if (const auto step = race ? step_of(trace, race->accesses[0], picked) : goal.step) {
        go_to(*step);
    } else if (goal.phase) {
        go_to(trace.phases[std::min(*goal.phase, trace.phases.size() - 1)].last_step);
    } else if (goal.share) {
        seek(*goal.share);
    } else if (line != 0 || (seen_.warp && unit_ != StepUnit::phase)) {
        const std::uint32_t warp = seen_.warp ? seen_.warp->value % launch.warps_per_block() : 0;
        go_to(step_showing(trace, warp, seen_.thread ? 1U << thread() % warp_size : UINT32_MAX, line));
    } else {
        go_to(0);
    }
    if (!goal.cell.empty()) picked = parse_spot(trace, goal.cell);
    if (goal.phase >= trace.phases.size())
        throw Error(fmt::format("the block has only {}", counted(trace.phases.size(), "phase")));
}

analysis::Span Stepper::now() const {
    if (unit_ == StepUnit::phase) return span_of_phase(*trace_, phase());
    return unit_ == StepUnit::warp ? turn_around(*trace_, step_) : analysis::Span{step_, step_};
}

int Stepper::line() const {
    const int barrier = unit_ == StepUnit::phase ? trace_->phases[phase()].line : 0;
    return barrier != 0 ? barrier : trace_->steps[step_].line;
}

std::uint32_t Stepper::thread() const {
    const Launch& launch = trace_->job->launch;
    if (seen_.thread) return seen_.thread->value % launch.threads_per_block();
    if (unit_ == StepUnit::phase) return seen_.warp ? seen_.warp->value % launch.warps_per_block() * warp_size : 0;
    return trace_->steps[step_].warp * warp_size + std::countr_zero(trace_->steps[step_].active);
}

void Stepper::set_unit(StepUnit unit) {
    unit_ = unit;
    if (trace_) go_to(step_);
}

void Stepper::go_to(std::size_t step) {
    step_ = std::min(step, trace_->steps.size() - 1);
    step_ = now().last;
}

double Stepper::share() const {
    const bool by_phase = unit_ == StepUnit::phase;
    const std::size_t last = (by_phase ? trace_->phases.size() : trace_->steps.size()) - 1;
    return last == 0 ? 1 : static_cast<double>(by_phase ? phase() : step_) / last;
}

void Stepper::seek(double share) {
    const auto among = [&](std::size_t count) {
        return static_cast<std::size_t>(std::lround(std::clamp(share, 0.0, 1.0) * (count - 1)));
    };
    go_to(unit_ == StepUnit::phase ? trace_->phases[among(trace_->phases.size())].last_step
                                   : among(trace_->steps.size()));
}

std::optional<std::size_t> Stepper::next_stop(bool forward, analysis::Stop stop) const {
    return find_stop(*trace_, step_, forward, stop, one_warp ? std::optional(trace_->steps[step_].warp) : std::nullopt);
}

bool Stepper::move(bool forward) {
    if (unit_ == StepUnit::line) {
        const std::optional<std::size_t> next = next_stop(forward, analysis::Stop::line);
        step_ = next.value_or(step_);
        return next.has_value();
    }
    const analysis::Span span = now();
    if (forward ? span.last + 1 == trace_->steps.size() : span.first == 0) return false;
    go_to(forward ? span.last + 1 : span.first - 1);
    return true;
}

void Stepper::toggle_playing() {
    playing = !playing;
    played_s_ = 0;
    if (playing && step_ + 1 == trace_->steps.size()) go_to(0);
}

void Stepper::play(double seconds) {
    constexpr std::array seconds_each{1.0, 0.2, 0.4};  // By StepUnit.
    played_s_ += seconds;
    if (!playing || !trace_ || played_s_ < seconds_each.at(static_cast<std::size_t>(unit_))) return;
    played_s_ = 0;
    playing = move(true);
}

}  // namespace gridlens
