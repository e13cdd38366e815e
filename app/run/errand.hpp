#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "query/contender.hpp"
#include "query/selection.hpp"
#include "report/files.hpp"
#include "run/judge.hpp"
#include "run/page.hpp"
#include "run/run.hpp"

// The work that goes on while the window draws, and what it tells the window. Both are plain data, since in a browser
// they pass between programs that share no memory.
namespace gridlens {

namespace analysis {
struct BlockTrace;
}

/// A line for the status bar.
struct Notice {
    std::string text;
    bool failed = false;
};

/// One block shape, really run.
struct SweepPoint {
    Dim3 block;
    double idle = 0;                    ///< The share of the threads that did nothing.
    double occupancy = 0;               ///< The share of an SM's warp slots that its blocks can fill.
    std::optional<double> plain_ns;     ///< The time without probes; only from a GPU.
    std::optional<double> modelled_ns;  ///< Only from the emulator.
    bool faulty = false;                ///< The guards found a fault with this shape.
};

/// What has been learnt of a run; what has not is null.
struct Learnt {
    CapturePtr capture;
    std::shared_ptr<const Schedule> schedule;
    std::shared_ptr<const Analysis> analysis;
};

/// One kernel of a comparison, with the set-up that shows it on the same data.
struct Rival {
    Setup setup;
    Contender contender;
};

struct LaunchesBegun {
    std::uint64_t count = 0;
};

/// The last news of every errand that was begun.
struct Ended {
    bool cancelled = false;
    std::optional<Error> error;
};

using News = std::variant<Ended, Notice, SourceInfo, Run, Runner::GpuStatus, Learnt, SweepPoint, Rival, LaunchesBegun,
                          Judged, std::shared_ptr<const Answers>, std::shared_ptr<const ProgramRecord>,
                          std::shared_ptr<const analysis::BlockTrace>>;
using Tell = std::function<void(News)>;

namespace errand {

/// Tells the SourceInfo, the Run and, even after a failure, the GpuStatus.
struct Launch {
    Setup setup;
    std::shared_ptr<const RecordedLaunch> as_recorded;  ///< To open in place of running.
    std::shared_ptr<const Capture> compare_with;        ///< For Run::blocks_moved.
    std::shared_ptr<const void> replaced;               ///< Held, so that freeing a large run delays no frame.
};

/// Tells LaunchesBegun, then the record.
struct Program {
    ProgramSetup program;
};

/// Tells a SweepPoint for each usual block shape of the rank.
struct Sweep {
    Setup setup;
    int rank = 1;
    CapturePtr saved;  ///< Whose launch runs on the emulator, in place of the set-up.
};

/// Tells a Rival for each set-up, in order.
struct Compare {
    std::vector<Setup> rivals;
};

/// Tells the answers, each check as Judged, and the GpuStatus.
struct Judge {
    std::shared_ptr<const Exercise> exercise;
    std::shared_ptr<const Answers> answers;  ///< Null until they are known.
    Setup work;
};

/// Tells the run's analysis with its cost and its plain time, as Learnt.
struct Speed {
    Run run;
};

/// Tells what each run lacks, as Learnt.
struct Check {
    std::vector<Run> runs;
    bool schedules_only = false;
};

/// Tells the trace.
struct Trace {
    Outcome outcome;  ///< With the job to trace, or else the saved capture.
    Device device;
    BlockNumber block;
    std::uint32_t seed = 0;
};

struct Save {
    std::filesystem::path path;
    SaveAs form = SaveAs::capture;
    Run run;
};

struct Page {
    std::filesystem::path path;
    PagePlan plan;
};

}  // namespace errand

using Errand = std::variant<errand::Launch, errand::Program, errand::Sweep, errand::Compare, errand::Judge,
                            errand::Speed, errand::Check, errand::Trace, errand::Save, errand::Page>;

/// Throws nothing: the last that it tells is how it Ended.
void perform(const Errand& errand, Runner& runner, Progress& progress, const Tell& tell);

}  // namespace gridlens
