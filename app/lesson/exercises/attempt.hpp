#pragma once

#include <memory>
#include <optional>

#include "run/judge.hpp"
#include "workspace/editor.hpp"
#include "workspace/settings.hpp"

namespace gridlens {

/// A student at work on an exercise. Each edit is saved and judged, and the workspace shows the size that matters.
class Attempt {
public:
    /// Opens the work, which begins as the starter. Without a file it lies in the user's own folder. Throws an Error
    /// if it cannot be written.
    Attempt(Workspace& workspace, Editor& editor, Settings& settings, Exercise exercise, std::filesystem::path work);
    ~Attempt() { editor_.instead = {}; }
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;

    [[nodiscard]] const Exercise& exercise() const { return *exercise_; }
    [[nodiscard]] const std::vector<Check>& checks() const { return round_->checks; }
    [[nodiscard]] ExerciseProgress& progress() const { return progress_; }
    [[nodiscard]] bool judging() const;
    /// Something else has been opened.
    [[nodiscard]] bool left() const { return workspace_.setup().source != work_; }
    /// The check whose launch is on show; empty once that has been changed.
    [[nodiscard]] std::optional<std::size_t> shown() const { return shown_; }

    /// Of a budget, once it is known: "at most 5,000".
    [[nodiscard]] std::string bound_of(std::size_t check) const;

    /// Call after each update of the editor. True when a new verdict has been put on show.
    bool update();
    void judge();
    /// Saves what has been typed since; a failure gives a notice.
    void keep();
    /// A budget shows the largest size.
    void show(std::size_t check);
    /// Back to the starter; the editor can restore what was there.
    void start_over();

private:
    /// Each judging has its own, so that late news of one is never taken for the next.
    struct Round {
        std::uint64_t request = 0;
        std::vector<Check> checks;
        std::vector<std::optional<Run>> runs;
        std::shared_ptr<const Answers> answers;
        std::optional<Ended> end;
        bool taken = false;
    };

    bool take_verdict();
    /// Writes a launch that was changed in the window's controls into the work.
    void follow_controls();

    Workspace& workspace_;
    Editor& editor_;
    std::shared_ptr<const Exercise> exercise_;
    ExerciseProgress& progress_;
    Source work_;
    std::shared_ptr<Round> round_ = std::make_shared<Round>();
    Setup seen_;
    std::optional<std::size_t> shown_;
};

}  // namespace gridlens
