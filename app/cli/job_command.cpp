#include "capture/capture_file.hpp"
#include "cli/commands.hpp"
#include "engine/gpu_engine.hpp"
#include "engine/job_file.hpp"

namespace gridlens::cli {

int job_command(const std::string& job_file, const std::string& capture_file) {
    Progress progress;
    save_capture(capture_file, gpu::GpuEngine::open(gpu::Risk::accept)->run(load_job(job_file), progress), {});
    return 0;
}

}  // namespace gridlens::cli
