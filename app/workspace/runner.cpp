#include "workspace/runner.hpp"

#include <utility>

#include "capture/capture_file.hpp"
#include "capture/verdict.hpp"
#include "workspace/arguments.hpp"
#include "workspace/engines.hpp"
#include "workspace/program_runs.hpp"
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

Outcome outcome_of(std::shared_ptr<const Capture> capture, std::shared_ptr<const Job> job, const ChosenKernel& kernel) {
    auto as_written = with_module(*job, kernel.source->module_as_written);
    return {.capture = std::move(capture),
            .job = std::move(job),
            .job_as_written = std::move(as_written),
            .shared_types = shared_types(kernel)};
}

}  // namespace

struct Runner::State {
    Sources sources;
    BufferStore buffers;
    Engines engines;
    std::weak_ptr<const RecordedLaunch> last_recorded;
    ChosenKernel last_kernel;
    ptx::Usage last_usage;

    /// Finding it takes a pass over the kernel's code, which a change to the launch alone should not wait for.
    const ptx::Usage& usage_of(const ChosenKernel& kernel) {
        if (kernel.entry != last_kernel.entry) last_usage = ptx::usage_of(*kernel.source->module, *kernel.entry);
        last_kernel = kernel;
        return last_usage;
    }
};

Runner::Runner() : state_(std::make_unique<State>()) {}
Runner::~Runner() = default;

SourceInfo Runner::inspect(const Setup& setup, Progress& progress) {
    const int architecture = ptx::architecture_for(state_->engines.choose(setup).device());
    const auto source = state_->sources.open(setup, architecture, progress);
    return {source->text, kernel_names(*source), source->scan.has_main};
}

Outcome Runner::run(const Setup& setup, Progress& progress) {
    if (is_capture_file(setup.source)) {
        progress.begin("Opening");
        SavedCapture saved = load_capture(setup.source);
        return {.capture = std::move(saved.capture), .saved_analysis = std::move(saved.analysis)};
    }
    const Device device = state_->engines.choose(setup).device();
    const auto& recorded = setup.recorded;
    // A program's launch first opens as the program saw it; asking for it once more runs it again.
    if (std::exchange(state_->last_recorded, recorded).lock() != recorded && recorded && is_unchanged(setup, device)) {
        return outcome_of(recorded->capture, recorded->job, {recorded->source, &recorded->job->entry()});
    }
    const ChosenKernel kernel = state_->sources.choose(with_kernel(setup), ptx::architecture_for(device), progress);
    if (const auto job = recorded ? changed_job(setup, kernel, device) : nullptr) {
        progress.begin("Running");
        return outcome_of(
            std::make_shared<const Capture>(state_->engines.run(setup, *job, progress, Engines::Repeatable::no)), job,
            kernel);
    }

    progress.begin("Preparing the data");
    Binding binding =
        bind_arguments(kernel, state_->usage_of(kernel), setup, find_example(setup.source), device, state_->buffers);
    state_->buffers.sweep();
    binding.job.time_limit_s = setup.time_limit_s.value_or(binding.job.time_limit_s);
    const auto job = std::make_shared<const Job>(std::move(binding.job));
    progress.throw_if_cancelled();

    progress.begin("Running");
    Capture capture = state_->engines.run(setup, *job, progress);
    if (!kernel.remark.empty()) binding.remarks.push_back(kernel.remark);
    if (kernel.source->scan.has_main) {
        binding.remarks.emplace_back(
            "The file's main() did not run, so this is not the program's own launch or data; `gridlens program` and "
            "\"Run program\" run it.");
    }
    // A child process leaves these to its parent.
    if (!setup.unguarded) capture.remarks.insert(capture.remarks.end(), binding.remarks.begin(), binding.remarks.end());
    for (Finding& fault : capture.faults) {
        if (!setup.unguarded) mention_guesses(fault, capture.kernel);
    }
    return outcome_of(std::make_shared<const Capture>(std::move(capture)), job, kernel);
}

ProgramRecord Runner::run_program(const ProgramSetup& program, Progress& progress) {
    return gridlens::run_program(program, state_->sources, state_->engines, progress);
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
