#include "runtime/gpu_process.hpp"

#include <unistd.h>

#include "capture/capture_file.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "engine/gpu_engine.hpp"
#include "engine/job_file.hpp"
#include "engine/program_plan.hpp"
#include "stand_in/protocol.hpp"

// A byte over the socket says that the folder's job is there, and one back that its capture is.
namespace gridlens::runtime {

Capture GpuProcess::run(const Job& job, Progress& progress) {
    if (!folder_) folder_.emplace();
    if (!child_) {
        said_.clear();
        child_.emplace(std::vector<std::string>{executable_path().replace_filename("gridlens"),
                                                std::string(serve_command), folder_->path()},
                       &said_);
    }
    save_job(folder_->path() / "job", job);
    std::byte sign{};
    child_->send({&sign, 1}, progress.stop_token());
    if (child_->receive({&sign, 1}, progress.stop_token())) return *load_capture(folder_->path() / "capture").capture;
    static_cast<void>(child_->wait(progress.stop_token()));
    child_.reset();
    throw Error(std::string(trim(said_)));
}

void serve_jobs(const std::filesystem::path& folder) {
    const auto engine = gpu::GpuEngine::open(gpu::Risk::accept);
    std::map<std::string, std::shared_ptr<const ptx::Module>> modules;  // The engine knows its kernels again by these.
    for (char sign = 0; ::read(stand_in::channel, &sign, 1) == 1;) {
        Job job = load_job(folder / "job");
        job.module = modules.try_emplace(job.kernel.ptx, job.module).first->second;
        Progress progress;
        save_capture(folder / "capture", engine->run(job, progress), {});
        if (::write(stand_in::channel, &sign, 1) != 1) return;
    }
}

}  // namespace gridlens::runtime
