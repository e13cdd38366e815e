#include "run/engines.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/causes/fault_causes.hpp"
#include "core/presets.hpp"
#include "emulator/emulator.hpp"
#include "engine/toolchain.hpp"
#include "run/carried.hpp"

namespace gridlens {

gpu::GpuEngine* Engines::gpu() {
    if (!std::exchange(gpu_tried_, true)) {
        try {
            gpu_ = gpu::GpuEngine::open();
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
        if (Engine* real = gpu()) return *real;
        if (setup.engine == EngineChoice::gpu && !gpu_stuck_) throw Error(why_no_gpu_, "engine");
    }
    const std::optional<Device> of_page = setup.device.empty() ? carried::device() : std::nullopt;
    Device device = of_page ? *of_page : device_preset(setup.device.empty() ? default_preset : setup.device);
    const std::uint32_t sms = setup.sms.value_or(device.sms);
    if (sms < 1 || sms > max_sms)
        throw Error(fmt::format("a modelled GPU has 1 to {} SMs, not {}", max_sms, sms), "device");
    return emulator(with_sms(std::move(device), sms), setup.seed);
}

Capture Engines::run(const Setup& setup, const Job& job, Progress& progress, Fallback fallback) {
    Capture capture = run_somewhere(setup, job, progress, fallback);
    analysis::name_causes(capture, job, progress);
    return capture;
}

Capture Engines::run_somewhere(const Setup& setup, const Job& job, Progress& progress, Fallback fallback) {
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
        fallback = Fallback::emulator;  // Another process would find no more room.
    } catch (const gpu::ContextLost& error) {
        reason = error.what();
        gpu_stuck_ = error.stuck();
        if (gpu_stuck_) why_no_gpu_ = reason + "; restart gridlens to use the GPU again";
    }
    if (!gpu_stuck_ && fallback == Fallback::child_process) {
        try {
            Capture capture = toolchain::run_in_child(job, progress);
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
