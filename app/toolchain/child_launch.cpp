#include "capture/capture_file.hpp"
#include "core/conventions.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/job_file.hpp"
#include "engine/toolchain.hpp"
#include "toolchain/host.hpp"
#include "toolchain/process.hpp"

namespace gridlens::toolchain {
namespace {

/// Also where the caller is a test or a benchmark beside it.
std::string own_program() { return executable_path().replace_filename(host::program_file("gridlens")).string(); }

}  // namespace

Capture run_in_child(const Job& job, Progress& progress) {
    constexpr double seconds_to_start = 120;
    const TemporaryDirectory folder;
    const std::filesystem::path asked = folder.path() / "job", answer = folder.path() / "capture";
    save_job(asked, job);
    const ProcessResult result =
        run_process({own_program(), std::string(child_command), asked.string(), answer.string()}, progress.stop_token(),
                    std::chrono::duration<double>(job.time_limit_s + seconds_to_start));
    if (!exists(answer)) throw Error(result.timed_out ? "it did not end" : std::string(trim(result.errors)));
    return *load_capture(answer).capture;
}

bool run_self(std::vector<std::string> arguments, const std::filesystem::path& folder, double seconds,
              const std::stop_token& stop) {
    arguments.insert(arguments.begin(), own_program());
    return !run_process(arguments, stop, std::chrono::duration<double>(std::min(seconds, 1e9)),
                        {{std::string(platform::cache_variable), folder.string()},
                         {std::string(platform::temporary_variable), folder.string()}})
                .timed_out;
}

}  // namespace gridlens::toolchain
