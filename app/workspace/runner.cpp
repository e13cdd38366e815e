#include "workspace/runner.hpp"

#include "capture/capture_file.hpp"
#include "capture/verdict.hpp"
#include "workspace/arguments.hpp"
#include "workspace/engines.hpp"
#include "workspace/variables.hpp"

namespace gridlens {
namespace {

/// The set-up with the kernel that its example names, unless it names one itself.
Setup with_kernel(Setup setup) {
    const Example* example = find_example(setup.source);
    if (example && setup.kernel.empty()) setup.kernel = example->defaults.kernel;
    return setup;
}

std::map<std::string, Layout> shared_types(const ChosenKernel& kernel) {
    const CompiledSource& source = *kernel.source;
    const ptx::Module& module = source.module_as_written ? *source.module_as_written : *source.module;
    const ptx::Function* entry = module.find(kernel.entry->name);
    std::map<std::string, Layout> types;
    for (const auto* variables : {&module.variables, &(entry ? entry : kernel.entry)->variables}) {
        for (const ptx::Variable& variable : *variables) {
            if (variable.space != ptx::Space::shared) continue;
            if (const auto type = source.signatures.variable(variable)) types[type->name] = type->layout;
        }
    }
    return types;
}

}  // namespace

struct Runner::State {
    Sources sources;
    BufferStore buffers;
    Engines engines;
};

Runner::Runner() : state_(std::make_unique<State>()) {}
Runner::~Runner() = default;

SourceInfo Runner::inspect(const Setup& setup, Progress& progress) {
    if (is_capture_file(setup.source)) {
        const KernelCall kernel = load_capture(setup.source).capture->kernel;
        return {kernel.source, {kernel.name}};
    }
    const int architecture = ptx::architecture_for(state_->engines.choose(setup).device());
    const auto source = state_->sources.open(setup, architecture, progress);
    return {source->text, source->kernel_names(), source->scan.has_main};
}

Outcome Runner::run(const Setup& setup, Progress& progress) {
    if (is_capture_file(setup.source)) {
        progress.begin("Opening");
        SavedCapture saved = load_capture(setup.source);
        return {.capture = std::move(saved.capture), .saved_analysis = std::move(saved.analysis)};
    }
    const Device device = state_->engines.choose(setup).device();
    const ChosenKernel kernel = state_->sources.choose(with_kernel(setup), ptx::architecture_for(device), progress);

    progress.begin("Preparing the data");
    Binding binding = bind_arguments(kernel, setup, find_example(setup.source), device, state_->buffers);
    state_->buffers.sweep();
    binding.job.time_limit_s = setup.time_limit_s.value_or(binding.job.time_limit_s);
    const auto job = std::make_shared<const Job>(std::move(binding.job));
    progress.throw_if_cancelled();

    progress.begin("Running");
    Capture capture = state_->engines.run(setup, *job, progress);
    if (!kernel.remark.empty()) capture.remarks.push_back(kernel.remark);
    capture.remarks.insert(capture.remarks.end(), binding.remarks.begin(), binding.remarks.end());
    if (kernel.source->scan.has_main) {
        capture.remarks.emplace_back("The file's main() did not run, so this is not the program's own launch or data.");
    }
    for (Finding& fault : capture.faults) mention_guesses(fault, capture.kernel);
    return {.capture = std::make_shared<const Capture>(std::move(capture)),
            .job = job,
            .job_as_written = with_module(*job, kernel.source->module_as_written),
            .shared_types = shared_types(kernel)};
}

Runner::GpuStatus Runner::gpu_status() {
    if (const gpu::GpuEngine* gpu = state_->engines.gpu()) return {gpu->device()};
    return {std::nullopt, state_->engines.why_no_gpu()};
}

std::optional<double> Runner::plain_time_ns(const Outcome& outcome, Progress& progress) {
    if (!outcome.job || outcome.capture->engine != EngineKind::gpu || !outcome.capture->faults.empty())
        return std::nullopt;
    gpu::GpuEngine* gpu = state_->engines.gpu();
    if (!gpu) return std::nullopt;
    try {
        return gpu->plain_time_ns(*outcome.job, progress);
    } catch (const gpu::Unguardable&) {
        return std::nullopt;
    }
}

}  // namespace gridlens
