#pragma once

#include "analysis/trace/journey.hpp"
#include "run/run.hpp"
#include "workspace/tracer.hpp"

namespace gridlens {

/// A line is one warp's pass over one line of the source, and a warp is all that it does in one turn.
enum class StepUnit { phase, line, warp };

/// Where to go in a block once it has been traced. The first that is given decides.
struct BlockGoal {
    std::optional<Finding> finding;
    std::optional<std::size_t> phase, step;  ///< From 0.
    std::optional<float> share;              ///< Of all steps.
    int line = 0;                            ///< Where the selected warp shows it best.
    std::string cell;                        ///< To pick, whichever of those decides.
    bool play = false;
};

/// The playhead inside one block: the selected one, or else the last that was.
class Stepper {
public:
    explicit Stepper(Background& background) : tracer(background) {}

    /// Traces the block if need be, and goes to the goal. A new run of the same source keeps its phase and its pick.
    /// Throws an Error, once, for a goal that the block does not have.
    void follow(const Run& run, const Selection& selection);
    void aim(BlockGoal goal) {
        goal_ = std::move(goal);
        carried_ = false;
    }
    /// For a selection that was made within the block's own views, and is not to move the playhead.
    void accept(const Selection& selection) { seen_ = selection; }

    /// Null until there is a trace, with steps. All that follows needs one.
    [[nodiscard]] const std::shared_ptr<const analysis::BlockTrace>& trace() const { return trace_; }
    /// Empty while it is being traced.
    [[nodiscard]] const std::string& why_not() const { return why_not_; }

    /// The state on show is that after this step.
    [[nodiscard]] std::size_t step() const { return step_; }
    [[nodiscard]] std::size_t phase() const { return phase_of(*trace_, step_); }
    [[nodiscard]] StepUnit unit() const { return unit_; }
    /// The steps of the unit that has just ended.
    [[nodiscard]] analysis::Span now() const;
    [[nodiscard]] int line() const;
    /// The selected thread's linear id, or else the first active one's.
    [[nodiscard]] std::uint32_t thread() const;

    /// These go on to the end of the unit.
    void set_unit(StepUnit unit);
    void go_to(std::size_t step);
    void seek(double share);
    /// False at the end.
    bool move(bool forward);
    [[nodiscard]] double share() const;
    [[nodiscard]] std::optional<std::size_t> next_stop(bool forward, analysis::Stop stop) const;

    void toggle_playing();
    void play(double seconds);

    Tracer tracer;
    std::optional<analysis::Spot> picked;
    std::optional<Finding> race;  ///< That was opened; it stays until the next run or goal.
    bool playing = false;
    bool one_warp = false;  ///< Lines and stops are those of the warp that is running.

private:
    void arrive(const BlockGoal& goal);

    std::shared_ptr<const analysis::BlockTrace> trace_;
    std::string why_not_;
    std::optional<BlockGoal> goal_;
    bool carried_ = false;  ///< The goal is only where the playhead was in the last trace.
    Source source_;
    BlockNumber block_;
    Selection seen_;
    StepUnit unit_ = StepUnit::phase;
    std::size_t step_ = 0;
    double played_s_ = 0;
};

}  // namespace gridlens
