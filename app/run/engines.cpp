#include "run/engines.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/causes/fault_causes.hpp"
#include "core/presets.hpp"
#include "emulator/emulator.hpp"
#include "engine/toolchain.hpp"
#include "run/carried.hpp"
#include "run/children.hpp"
#include "setup/examples.hpp"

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
        // Where the GPU has no clusters, an example of them is modelled.
        const Example* example = setup.engine == EngineChoice::automatic ? setup.source.example() : nullptr;
        Engine* real = gpu();
        if (real && !(example && example->defaults.cluster && real->device().major < 9)) return *real;
        if (setup.engine == EngineChoice::gpu && !gpu_stuck_) throw Error(why_no_gpu_, "engine");
    }
    const std::optional<Device> of_page = setup.device.empty() ? carried::device() : std::nullopt;
    Device device = of_page ? *of_page : device_preset(setup.device.empty() ? default_preset : setup.device);
    const std::uint32_t sms = setup.sms.value_or(device.sms);
    if (sms < 1 || sms > max_sms)
        throw Error(fmt::format("a modelled GPU has 1 to {} SMs, not {}", max_sms, sms), "device");
    return emulator(with_sms(std::move(device), sms), setup.seed);
}

Capture Engines::run(const Setup& setup, const Job& job, Progress& progress, const toolchain::ChildRunner& in_child) {
    const auto run_grid = [&](const Job& grid, std::uint32_t /*depth*/) {
        Capture capture = run_somewhere(setup, grid, progress, in_child);
        if (grid.is_recorded) analysis::name_causes(capture, grid, progress);
        return capture;
    };
    return run_with_children(job, run_grid, progress);
}

Capture Engines::run_somewhere(const Setup& setup, const Job& job, Progress& progress,
                               const toolchain::ChildRunner& in_child) {
    bool has_room = true;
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
        has_room = false;  // Another process would find no more room.
    } catch (const gpu::ContextLost& error) {
        reason = error.what();
        gpu_stuck_ = error.stuck();
        if (gpu_stuck_) why_no_gpu_ = reason + "; restart gridlens to use the GPU again";
    }
    if (!gpu_stuck_ && has_room && job.fits_a_capture()) {
        try {
            Capture capture = in_child(job, progress);
            const auto is_malloc = [](const ptx::Function* function) { return function->name == "malloc"; };
            capture.heap = job.heap;
            capture.heap.is_on_gpu |= std::ranges::any_of(job.module->reachable_from(job.entry()), is_malloc);
            capture.remarks.emplace_back(
                "This launch ran in a process of its own, since a fault on the GPU ends CUDA for a whole process.");
            return capture;
        } catch (const Error& error) {
            reason = error.what();
        }
    }
    if (const auto why_not = emulator::unsupported_in(job, gpu_->device()))
        throw Error(fmt::format("{} could not run on the GPU: {}. Nor can the emulator take its place: {}",
                                job.kernel.name, reason, *why_not),
                    "engine");
    Capture capture = emulator(gpu_->device(), setup.seed).run(job, progress);
    capture.remarks.push_back(fmt::format("The emulator ran this launch, not the GPU: {}.", reason));
    return capture;
}

}  // namespace gridlens
