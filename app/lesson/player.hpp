#pragma once

#include <map>
#include <optional>
#include <string>

#include "lesson/block_figures.hpp"
#include "lesson/lesson.hpp"
#include "query/figures.hpp"
#include "workspace/workspace.hpp"

namespace gridlens {

/// What is on show for a stage.
struct Shown {
    Run run;
    std::optional<Run> beside;
    std::shared_ptr<const ProgramRecord> program;
    Selection selection;
    int line = 0;  ///< That the stage points at; 0 for none.
    IssuePattern pattern;
    BlockScene block;
    std::vector<Contender> compared;
};

/// Gives the workspace, whose current run is the stage's, the stage's selection and playhead. Throws an Error if the
/// launch has no such thing.
void play_to(Workspace& workspace, const Stage& stage, int line = 0);

/// The lesson with all its launches; `engine` is as for a Player.
[[nodiscard]] PagePlan page_of(const Lesson& lesson, EngineChoice engine);

/// Leads a workspace through a lesson. Between steps the user may do anything with it; the words stay those of the
/// step's own launch.
class Player {
public:
    /// Starts the first step. `engine` runs the launches for which the lesson names no device.
    Player(Workspace& workspace, Lesson lesson, EngineChoice engine);

    [[nodiscard]] const Lesson& lesson() const { return lesson_; }
    [[nodiscard]] std::size_t index() const { return index_; }
    [[nodiscard]] const Step& step() const { return lesson_.steps[index_]; }
    [[nodiscard]] const Stage& stage() const { return revealed_ ? step().question->revealed : step().stage; }
    [[nodiscard]] bool revealed() const { return revealed_; }
    [[nodiscard]] bool asking() const { return step().question && !revealed_; }
    [[nodiscard]] bool at_start() const { return index_ == 0 && !revealed_; }
    [[nodiscard]] bool at_end() const { return index_ + 1 == lesson_.steps.size() && !asking(); }

    void go_to(std::size_t index, bool revealed = false);
    /// A step with a question counts twice: asked, then revealed.
    void next();
    void previous();
    /// Sets the stage up again, whatever has been changed since.
    void restore();
    /// Goes on at the same step of an edited lesson.
    void replace(Lesson lesson);

    /// Call after each poll of the workspace. True once each time that a stage's launches have all arrived.
    /// A selection made while a place is asked for is taken as the guess.
    bool update();
    /// In place of poll and update where there is no window: returns once the stage and its checks are there.
    void settle();
    /// Null until the stage has arrived.
    [[nodiscard]] const Shown* shown() const { return shown_ ? &*shown_ : nullptr; }
    /// Whether the workspace has another launch than the stage's by now.
    [[nodiscard]] bool strayed() const;
    /// The lines of the stage's code.
    [[nodiscard]] std::optional<LineRange> code() const { return code_; }
    /// Why the stage, or one of its figures, could not be shown; it begins with the lesson's file and line.
    [[nodiscard]] const std::string& problem() const { return problem_; }

    /// With the figures filled in; "…" stands for one that is not known yet.
    [[nodiscard]] Prose words(const Prose& prose);

    /// Reveals the answer.
    void guess(std::string text);

    struct Result {
        std::string answer, guess;  ///< The guess is empty where none was made.
        bool right = false;
    };
    /// Empty until the revealed answer is known.
    [[nodiscard]] std::optional<Result> result();
    [[nodiscard]] const Selection& picked() const { return picked_; }

private:
    /// Asks the workspace for the next thing that the stage lacks; true if it lacks nothing.
    bool prepare();
    /// False while its block is being traced.
    bool take_stage();
    /// True if that launch is the current one; else asks for it.
    bool bring(const Setup& setup);
    [[nodiscard]] Setup to_run(Setup setup) const;
    [[nodiscard]] std::optional<std::string> figure(const std::string& name);
    void fail(std::string_view why);

    Workspace& workspace_;
    Lesson lesson_;
    EngineChoice engine_;
    std::size_t index_ = 0;
    bool revealed_ = false, preparing_ = false, aimed_ = false;
    std::optional<Setup> requested_;  ///< The last set-up that was asked for on the way to this stage.
    std::optional<Shown> shown_;
    std::optional<LineRange> code_;
    std::map<std::string, std::string> figures_;
    std::string problem_, typed_;
    Selection picked_;
};

}  // namespace gridlens
