#include <fmt/format.h>

#include <functional>

#include "cli/commands.hpp"
#include "core/conventions.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "desktop/display.hpp"
#include "desktop/headless.hpp"
#include "desktop/window_system.hpp"
#include "engine/gpu_engine.hpp"
#include "engine/toolchain.hpp"
#include "run/runner.hpp"
#include "setup/examples.hpp"
#include "workspace/settings.hpp"

// Each check does the thing itself, since a program or a folder can be there and still not work.
namespace gridlens::cli {
namespace {

namespace fs = std::filesystem;

/// Prints what `look` found, or else the error that it threw and what that means for the user.
bool check(std::string_view name, std::string_view without, const std::function<std::string()>& look) {
    try {
        fmt::print("yes  {:<9} {}\n", name, look());
        return true;
    } catch (const std::exception& error) {
        fmt::print("no   {:<9} {}\n{:15}{}\n", name, error.what(), "", without);
        return false;
    }
}

std::string run_example(Runner& runner) {
    Progress progress;
    static_cast<void>(runner.run({.engine = EngineChoice::emulator}, progress));
    return fmt::format("{} in {}", counted(examples().size(), "example"), data_directory().string());
}

std::string run_on_gpu(Runner& runner) {
    const Runner::GpuStatus gpu = runner.gpu_status();
    if (!gpu.device) throw Error(gpu.why_not);
    Progress progress;
    static_cast<void>(runner.run({.engine = EngineChoice::gpu}, progress));
    return fmt::format("{}, compute capability {}.{}, {} SMs; the driver is new enough", gpu.device->name,
                       gpu.device->major, gpu.device->minor, gpu.device->sms);
}

std::string run_whole_program(Runner& runner) {
    const TemporaryDirectory folder;
    ProgramSetup program{.setup = {.source = folder.path() / "doctor.cu", .engine = EngineChoice::emulator},
                         .collect_output = true};
    write_file(program.setup.source.file(), R"(
        __global__ void answer(int* out) { *out = 42; }
        int main() {
            int *out = nullptr, result = 0;
            cudaMalloc(&out, sizeof result);
            answer<<<1, 1>>>(out);
            cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
            return result;
        })");
    Progress progress;
    const ProgramRecord record = runner.run_program(program, progress);
    if (record.status != 42)
        throw Error(
            fmt::format("a small program did not run to its end: {}{}", record.stopped_by, trim(record.output)));
    return "a program with its own main() builds and runs";
}

std::string write_into(const fs::path& folder, std::size_t bytes) {
    make_folder(folder);
    const fs::path trial = folder / ".doctor";
    write_file(trial, std::string(bytes, ' '));
    std::error_code error;
    fs::remove(trial, error);
    return folder.string();
}

void check_graphics(bool has_gpu) {
    bool interop = false;
    // On a laptop with two GPUs, the window's context need not be on the same one as that of --png.
    // The window goes first: once CUDA has been asked about an EGL context, it finds no GPU behind a GLX one.
    const bool has_window = check("Display", "`gridlens run` works without one, --png included.", [&] {
        return desktop::try_display([&] { interop = gpu::interop_available(); }) + " opens a window with OpenGL 3.3";
    });
    check("OpenGL", "Pictures cannot be drawn without a window; reports and captures still work.", [&] {
        const desktop::HeadlessContext context;
        const desktop::GraphicsInfo graphics = desktop::graphics_info();
        if (!has_window) interop = gpu::interop_available();
        return fmt::format("{}, {}", graphics.version, graphics.renderer);
    });
    check("Interop", "Every view still works: records go through the host, which is slower only for large pictures.",
          [&] {
              if (!has_gpu) throw Error("it needs a GPU");
              if (!interop) throw Error(desktop::interop_advice());
              return "CUDA writes straight into OpenGL's buffers";
          });
}

void check_folders() {
    check("Cache", fmt::format("Each start compiles again. {} chooses another folder.", platform::cache_variable),
          [] { return write_into(cache_directory(), 1U << 20); });
    check("Settings",
          fmt::format("The window forgets its settings. {} chooses another folder.", platform::config_variable), [] {
              static_cast<void>(load_settings(config_directory() / "settings.json"));
              return write_into(config_directory(), 4096);
          });
}

}  // namespace

int doctor_command() {
    Runner runner;
    check("Examples", "Nothing can be drawn without these files: unpack or install gridlens again.",
          [&] { return run_example(runner); });
    const bool has_gpu =
        check("GPU", "Every view still works: the emulator runs the kernels, and SMs and times are modelled.",
              [&] { return run_on_gpu(runner); });
    check_graphics(has_gpu);
    const bool has_nvcc =
        check("nvcc", "Only your own .cu files, and examples that you edit, need it.", toolchain::describe);
    check("Programs", "Only `gridlens program` and the window's Program panel need this.", [&] {
        if (!has_nvcc && platform::has_whole_programs) throw Error("they need nvcc");
        return run_whole_program(runner);
    });
    check_folders();
    return 0;
}

}  // namespace gridlens::cli
