#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "query/selection.hpp"
#include "run/background.hpp"
#include "run/run.hpp"
#include "workspace/comparer.hpp"
#include "workspace/playback.hpp"
#include "workspace/stepper.hpp"

namespace gridlens {

/// The open file as a whole program.
struct OpenProgram {
    std::vector<std::string> files;               ///< Its other sources.
    std::string arguments;                        ///< Its words, with spaces between them.
    Setup setup;                                  ///< That it last ran with.
    std::shared_ptr<const ProgramRecord> record;  ///< Null until it has run, unless the file is its recording.
    std::optional<std::uint64_t> launches;        ///< How many it has begun, while it runs.
};

/// What is open, selected, playing and pinned. Launches and checks go on in the background, and their results appear
/// only in poll. For one thread.
class Workspace {
public:
    /// `wake` is called from other threads when poll has something new.
    explicit Workspace(std::function<void()> wake = [] {});

    /// What the user last asked for, which may not have run yet, or at all.
    [[nodiscard]] const Setup& setup() const { return setup_; }
    /// Runs it at once. The newest request wins, and the last good run stays until another succeeds.
    void change(Setup setup);
    /// An example's name or any file: a source or capture replaces the set-up, and data goes to the kernel's input.
    void open(const std::string& name);
    /// One of the program's launches, as the program saw it.
    void open_launch(const std::shared_ptr<const RecordedLaunch>& launch);
    /// Repeats the launch and counts the blocks that change SM. The model takes another seed.
    void run_again();
    /// Shows a run that was made elsewhere.
    void adopt(Run run);

    /// Makes room for other work in the lane of launches, which must end in `answer` with the number given here.
    [[nodiscard]] std::uint64_t ask();
    /// Likewise for work that is about this set-up, which becomes the one asked for but does not run.
    [[nodiscard]] std::uint64_t ask(Setup setup);
    void hear(Runner::GpuStatus gpu) { gpu_ = std::move(gpu); }
    /// False, with nothing changed, if something else has been asked for since.
    bool answer(std::uint64_t request, std::optional<Error> problem);
    /// Whether the last launch that was asked for has arrived or failed.
    [[nodiscard]] bool answered() const { return answered_ == request_; }

    /// Null before the first success.
    [[nodiscard]] const Run* current() const { return current_ ? &*current_ : nullptr; }
    /// Why setup() did not run.
    [[nodiscard]] const std::optional<Error>& problem() const { return problem_; }
    /// Of the last source that compiled.
    [[nodiscard]] const SourceInfo& source() const { return source_; }
    /// Empty until the first run is over.
    [[nodiscard]] const std::optional<Runner::GpuStatus>& gpu() const { return gpu_; }

    [[nodiscard]] const Run* pinned() const { return pinned_ ? &*pinned_ : nullptr; }
    void toggle_pin();

    /// Has the current run's cost and plain time worked out, if it lacks them and nothing is being launched.
    void want_speed();

    /// Of the longer of the current and the pinned launch.
    [[nodiscard]] double duration_ns() const;
    /// Moves the playhead to the next or the previous start or end of a block.
    void step(bool forward);

    /// Takes in what has finished; true if anything had.
    bool poll();
    /// Waits and polls until no work is left.
    void settle();
    /// The work going on, a launch's first; empty when there is none.
    [[nodiscard]] std::optional<Activity> activity() const { return background.activity(); }
    void cancel();

    Selection selection, hover;
    Playback playback;
    OpenProgram program;
    std::optional<Notice> notice;
    Background background;
    Stepper stepper{background};
    Comparer comparer{background};

private:
    void take(Setup setup);
    /// Runs the set-up, or only opens `as_recorded` if there is one.
    void start(CapturePtr compare_with = {}, std::shared_ptr<const RecordedLaunch> as_recorded = {});
    void show(Run run, std::uint64_t request);
    void start_checks(bool schedules_only = false);
    void take_in(const Learnt& learnt);

    Setup setup_;
    std::uint64_t request_ = 0, answered_ = 0;  ///< Counts of the launches asked for, and the last that ended.
    std::optional<Run> current_, pinned_;
    std::optional<Error> problem_;
    std::weak_ptr<const Capture> speed_asked_;
    SourceInfo source_;
    std::optional<Runner::GpuStatus> gpu_;
};

}  // namespace gridlens
