#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "workspace/playback.hpp"
#include "workspace/runner.hpp"
#include "workspace/schedule.hpp"
#include "workspace/selection.hpp"
#include "workspace/sweep.hpp"
#include "workspace/tracer.hpp"
#include "workspace/worker.hpp"

namespace gridlens {

/// A set-up that ran, and what has been learnt of it so far.
struct Run {
    Setup setup;
    Outcome outcome;
    std::shared_ptr<const Schedule> schedule;   ///< Null for a moment after a large launch.
    std::shared_ptr<const Analysis> analysis;   ///< Null until the checks have finished.
    std::optional<std::uint32_t> blocks_moved;  ///< After run_again: those on another SM than the time before.

    [[nodiscard]] const Capture& capture() const { return *outcome.capture; }
    /// False for a capture opened from a file.
    [[nodiscard]] bool repeatable() const { return outcome.job != nullptr; }
};

/// A line for the status bar.
struct Notice {
    std::string text;
    bool failed = false;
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
    /// Repeats the launch and counts the blocks that change SM. The model takes another seed.
    void run_again();
    /// Shows a run that was made elsewhere.
    void adopt(Run run, std::shared_ptr<const ProgramRecord> program);
    /// Whether the last launch that was asked for has arrived or failed.
    [[nodiscard]] bool answered() const { return answered_ == request_; }

    enum class SaveAs { capture, handout, chrome_trace };
    void save(const std::filesystem::path& path, SaveAs form = SaveAs::capture);

    /// Runs the open file as a whole program, then opens its first launch. Any other launch stops it.
    void run_program();
    void open_launch(const std::shared_ptr<const RecordedLaunch>& launch);
    [[nodiscard]] bool can_run_program() const;
    /// Null until the open file has run as a program, unless it is the recording of one.
    [[nodiscard]] const std::shared_ptr<const ProgramRecord>& program() const { return program_; }
    /// How many launches it has begun, while it runs.
    [[nodiscard]] std::optional<std::uint64_t> program_launches() const { return program_launches_; }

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

    /// Runs the current set-up with each usual block shape. Points come one by one, and stay until more than the
    /// block changes.
    void start_sweep();
    [[nodiscard]] const std::vector<SweepPoint>& sweep() const { return sweep_; }

    /// Of the longer of the current and the pinned launch.
    [[nodiscard]] double duration_ns() const;
    /// Moves the playhead to the next or the previous start or end of a block.
    void step(bool forward);

    /// Takes in what has finished; true if anything had.
    bool poll();
    /// Waits and polls until no work is left.
    void settle();
    /// The work going on, a launch's first; empty when there is none.
    [[nodiscard]] std::optional<Activity> activity() const;
    [[nodiscard]] bool saving() const { return saver_.activity().has_value(); }
    void cancel();
    /// For other background work that the window should hear of.
    [[nodiscard]] const std::function<void()>& waker() const { return wake_; }

    Selection selection, hover;
    Playback playback;
    std::vector<std::string> program_files;  ///< The open program's other sources.
    std::string program_arguments;           ///< Its words, with spaces between them.
    std::optional<Notice> notice;
    Tracer tracer;

private:
    void start(CapturePtr compare_with);
    void launch(const Setup& setup, std::uint64_t request, const CapturePtr& compare_with, Progress& progress);
    void show(Run run, std::uint64_t request);
    void start_checks();
    /// Runs `work`, and posts what it throws as a notice.
    void reporting(const std::function<void()>& work);
    /// From any thread: has poll call `apply`.
    void post(std::function<void()> apply);
    /// From any thread: has poll call `apply` on the current or pinned run of this capture, if it is still there.
    void amend(const CapturePtr& capture, std::function<void(Run&)> apply);

    Setup setup_, swept_;
    std::uint64_t request_ = 0, answered_ = 0;  ///< Counts of the launches asked for, and the last that ended.
    std::optional<Run> current_, pinned_;
    std::optional<Error> problem_;
    SourceInfo source_;
    std::optional<Runner::GpuStatus> gpu_;
    std::vector<SweepPoint> sweep_;
    Setup program_setup_;
    std::shared_ptr<const ProgramRecord> program_;
    std::optional<std::uint64_t> program_launches_;

    std::function<void()> wake_;
    std::mutex mail_mutex_;
    std::vector<std::function<void()>> mail_;
    Runner runner_;                      ///< Only for launcher_'s thread.
    Worker launcher_, checker_, saver_;  ///< Last, so that they stop first.
};

}  // namespace gridlens
