#include "workspace/engines.hpp"

#include <fmt/format.h>

#include <utility>

#include "capture/capture_file.hpp"
#include "core/files.hpp"
#include "core/presets.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "emulator/emulator.hpp"
#include "toolchain/process.hpp"
#include "workspace/examples.hpp"
#include "workspace/launch_code.hpp"

namespace gridlens {
namespace {

/// Runs the job's set-up with `gridlens run --save`. Throws an Error with the child's own words if it leaves no
/// capture.
Capture run_in_child(Setup setup, const Job& job, Progress& progress) {
    const TemporaryDirectory folder;
    const Example* example = find_example(setup.source);
    if (setup.edited_source) {
        const std::filesystem::path original = example ? example->path : std::filesystem::absolute(setup.source);
        setup.include_directories.push_back(original.parent_path());
        setup.source = folder.path() / original.filename();
        write_file(setup.source, *setup.edited_source);
        for (const Argument& argument : job.kernel.arguments) {
            if (example && !argument.is_variable) setup.arguments[argument.name] = argument.value;
        }
    }
    setup.grid = job.launch.grid;
    setup.block = job.launch.block;
    setup.shared_bytes = job.launch.shared_bytes;
    setup.engine = EngineChoice::gpu;
    setup.fit = setup.check = false;
    setup.expected.clear();

    const std::filesystem::path saved = folder.path() / "child.gridlens";
    std::vector<std::string> command{executable_path().replace_filename("gridlens"), "run", "--unguarded", "--save",
                                     saved};
    for (std::string& word : launch_arguments(setup)) command.push_back(std::move(word));
    const ProcessResult result =
        run_process(command, progress.stop_token(), std::chrono::duration<double>(job.time_limit_s + 120));
    if (!std::filesystem::exists(saved))
        throw Error(result.timed_out ? "it did not end" : std::string(trim(result.errors)));
    Capture capture = *load_capture(saved).capture;
    capture.kernel = job.kernel;
    return capture;
}

}  // namespace

gpu::GpuEngine* Engines::gpu(gpu::Risk risk) {
    if (!std::exchange(gpu_tried_, true)) {
        try {
            gpu_ = gpu::GpuEngine::open(risk);
        } catch (const Error& error) {
            why_no_gpu_ = error.what();
        }
    }
    return gpu_stuck_ ? nullptr : gpu_.get();
}

Engine& Engines::emulator(const Device& device, std::uint32_t seed) {
    if (!emulator_ || emulator_->device() != device || emulator_seed_ != seed)
        emulator_ = emulator::make_engine(device, seed);
    emulator_seed_ = seed;
    return *emulator_;
}

Engine& Engines::choose(const Setup& setup) {
    const bool modelled = setup.names_a_model();
    if (modelled && setup.engine == EngineChoice::gpu) {
        throw Error("--device and --sms choose a GPU to model, so they cannot go with --engine gpu", "engine");
    }
    if (!modelled && setup.engine != EngineChoice::emulator) {
        if (Engine* real = gpu(setup.unguarded ? gpu::Risk::accept : gpu::Risk::refuse)) return *real;
        if (setup.engine == EngineChoice::gpu && !gpu_stuck_) throw Error(why_no_gpu_, "engine");
    }
    Device device = device_preset(setup.device.empty() ? default_preset : setup.device);
    device.sms = setup.sms.value_or(device.sms);
    if (device.sms < 1 || device.sms > max_sms) {
        throw Error(fmt::format("a modelled GPU has 1 to {} SMs, not {}", max_sms, device.sms), "device");
    }
    return emulator(device, setup.seed);
}

Capture Engines::run(const Setup& setup, const Job& job, Progress& progress, Repeatable repeatable) {
    std::string reason;
    try {
        return choose(setup).run(job, progress);
    } catch (const gpu::Unguardable& error) {
        reason = error.what();
    } catch (const gpu::OutOfMemory& error) {
        if (setup.engine == EngineChoice::gpu)
            throw Error(fmt::format("{}; --engine auto would carry on with the emulator", error.what()),
                        error.subject());
        reason = error.what();
        repeatable = Repeatable::no;  // Another process would find no more room.
    } catch (const gpu::ContextLost& error) {
        if (setup.unguarded) throw;
        reason = error.what();
        gpu_stuck_ = error.stuck();
        if (gpu_stuck_) why_no_gpu_ = reason + "; restart gridlens to use the GPU again";
    }
    if (!gpu_stuck_ && repeatable == Repeatable::yes) {
        try {
            Capture capture = run_in_child(setup, job, progress);
            capture.remarks.emplace_back(
                "This launch ran in a process of its own, since a fault on the GPU ends CUDA for a whole process.");
            return capture;
        } catch (const Error& error) {
            reason = error.what();
        }
    }
    Capture capture = emulator(gpu_->device(), setup.seed).run(job, progress);
    capture.remarks.push_back(fmt::format("The emulator ran this launch, not the GPU: {}.", reason));
    return capture;
}

}  // namespace gridlens
