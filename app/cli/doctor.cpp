#include <fmt/format.h>

#include <functional>

#include "cli/commands.hpp"
#include "core/files.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "ptx/compile.hpp"
#include "render/export.hpp"
#include "workspace/examples.hpp"
#include "workspace/runner.hpp"

namespace gridlens::cli {
namespace {

/// Prints what `look` found, or else the Error that it threw and what that means for the user.
void check(std::string_view name, std::string_view without, const std::function<std::string()>& look) {
    try {
        fmt::print("yes  {:<9} {}\n", name, look());
    } catch (const Error& error) {
        fmt::print("no   {:<9} {}\n{:15}{}\n", name, error.what(), "", without);
    }
}

}  // namespace

int doctor_command() {
    check("Examples", "Nothing can be drawn without these files.",
          [] { return fmt::format("{} in {}", counted(examples().size(), "example"), data_directory().string()); });
    const Runner::GpuStatus gpu = Runner().gpu_status();
    check("GPU", "Every view still works: the emulator runs the kernels, and SMs and times are modelled.", [&] {
        if (!gpu.device) throw Error(gpu.why_not);
        return fmt::format("{}, compute capability {}.{}, {} SMs; the driver is new enough", gpu.device->name,
                           gpu.device->major, gpu.device->minor, gpu.device->sms);
    });
    render::GraphicsInfo graphics;
    check("OpenGL",
          "The window and --png need OpenGL 3.3; on Debian or Ubuntu, install libgl1-mesa-dri and libegl-mesa0.", [&] {
              graphics = render::graphics_info();
              return fmt::format("{}, {}", graphics.version, graphics.renderer);
          });
    check("Interop", "Records are copied through the host, which is slower only for very large pictures.", [&] {
        if (!graphics.interop) throw Error("it needs CUDA and OpenGL on the same NVIDIA GPU, outside WSL2");
        return "CUDA writes straight into OpenGL's buffers";
    });
    check("Display", "`gridlens run` works without one, --png included.", [] {
        const std::string x11 = environment_variable("DISPLAY"), wayland = environment_variable("WAYLAND_DISPLAY");
        if (x11.empty() && wayland.empty()) throw Error("neither DISPLAY nor WAYLAND_DISPLAY is set");
        return x11.empty() ? wayland : x11;
    });
    check("nvcc", "Only your own .cu files need it.", [] {
        static_cast<void>(ptx::compile({.path = "doctor.cu", .source = "__global__ void nothing() {}"}));
        return ptx::find_nvcc()->string();
    });
    return 0;
}

}  // namespace gridlens::cli
