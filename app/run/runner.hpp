#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/program_record.hpp"
#include "ptx/signature.hpp"
#include "run/program.hpp"

namespace gridlens {

struct ChosenKernel;

/// What a source offers, known before any launch.
struct SourceInfo {
    std::string text;
    std::vector<std::string> kernels;  ///< Values for Setup::kernel; a template with no instance is listed bare.
    bool has_main = false;
    std::shared_ptr<const ProgramRecord> program;  ///< Where it is the file of a recorded program.
    std::string warnings;                          ///< The compiler's.
};

[[nodiscard]] SourceInfo source_info(const Capture& capture, std::shared_ptr<const ProgramRecord> program = {});

struct Outcome {
    std::shared_ptr<const Capture> capture;
    /// What ran, and the same launch of the code as written (-G). Null for a capture opened from a file; the second
    /// also for bare PTX.
    std::shared_ptr<const Job> job, job_as_written;
    std::shared_ptr<const Analysis> saved_analysis;  ///< Only for a capture opened from a file.
    std::shared_ptr<const CompiledSource> source;    ///< Null where the job is.
    bool carried = false;  ///< Nothing ran: the page that this is in holds the capture of this very job.
};

using SameData = std::map<std::string, Allocation>;

/// Turns set-ups into captures. An answer depends on the set-up and the files that it names, never on what ran before:
/// what is kept, compiled code, input data and engines, only saves time. Only a GPU that a kernel has hung is
/// remembered: the emulator then takes its place.
/// One thread at a time. Every function throws Error for bad input and Cancelled when asked to stop.
class Runner {
public:
    Runner();
    ~Runner();

    /// Compiles if need be, and assembles nothing.
    [[nodiscard]] SourceInfo inspect(const Setup& setup, Progress& progress);
    /// A buffer takes the contents of the one that `same_data` has under its name, if it is of that size.
    [[nodiscard]] Outcome run(const Setup& setup, Progress& progress, const SameData& same_data = {});
    /// What the kernel takes arguments for: its parameters, and then its variables.
    [[nodiscard]] std::vector<ptx::Parameter> parameters(const Setup& setup, Progress& progress);
    /// A launch that has been recorded. Nothing runs, unless a page carries its job and the set-up changes that.
    [[nodiscard]] Outcome reopen(const Setup& setup, const RecordedLaunch& launch, Progress& progress);
    /// Builds and runs a whole program. This is the only way in which a user's host code ever runs.
    [[nodiscard]] ProgramRecord run_program(const ProgramSetup& program, Progress& progress);

    /// The real GPU, or else why there is none. The first call starts CUDA.
    struct GpuStatus {
        std::optional<Device> device;
        std::string why_not;
    };
    [[nodiscard]] GpuStatus gpu_status();

    /// The kernel's time on the GPU without probes and with cold caches. Empty unless the launch ran there and the
    /// guards found it sound.
    [[nodiscard]] std::optional<double> plain_time_ns(const Outcome& outcome, Progress& progress);
    /// Throws an Error that says why there is no GPU.
    [[nodiscard]] Device calibrate(Progress& progress);

private:
    [[nodiscard]] Outcome run_by_hand(const ChosenKernel& kernel, const Setup& setup, Progress& progress,
                                      const SameData& same_data = {});
    [[nodiscard]] Outcome run_changed(const ChosenKernel& kernel, const Setup& setup, Job job, Progress& progress);

    struct Kept;
    std::unique_ptr<Kept> kept_;
};

/// A program's launch as the program saw it. Nothing runs.
[[nodiscard]] Outcome outcome_of(const RecordedLaunch& launch);

/// For a trace: the code as written where there is such, also of a saved capture. Throws as revived_job does.
[[nodiscard]] std::shared_ptr<const Job> job_to_trace(const Outcome& outcome);

/// The checks that follow a run: comparisons, coverage and, unless the set-up turns it off, the deeper pass.
/// It shares nothing with a Runner, so it can go on beside the next run.
[[nodiscard]] std::shared_ptr<const Analysis> analyze(const Setup& setup, const Outcome& outcome, Progress& progress);

}  // namespace gridlens
