#include "run/runner.hpp"

#include <fmt/format.h>

#include <utility>

#include "binding/arguments.hpp"
#include "binding/variables.hpp"
#include "capture/verdict.hpp"
#include "engine/program_file.hpp"
#include "engine/program_plan.hpp"
#include "ptx/kernel_names.hpp"
#include "ptx/versions.hpp"
#include "run/capture_cache.hpp"
#include "run/carried.hpp"
#include "run/engines.hpp"
#include "run/revival.hpp"
#include "run/sources.hpp"
#include "setup/examples.hpp"

namespace gridlens {
namespace {

Outcome outcome_from(const std::shared_ptr<const CompiledSource>& source, const std::shared_ptr<const Job>& job,
                     std::shared_ptr<const Capture> capture, bool carried = false) {
    return {.capture = std::move(capture),
            .job = job,
            .job_as_written = with_module(*job, source->module_as_written),
            .source = source,
            .carried = carried};
}

/// A set-up for a program's kernel with other data than the program's. Whole numbers are left to follow that data.
Setup apart_from_program(Setup setup, bool grid_given) {
    const RecordedLaunch& launch = *setup.recorded;
    for (std::size_t i = 0; i < launch.parameters.size(); ++i) {
        const ptx::Parameter& parameter = launch.parameters[i];
        if (!parameter.is_pointer && parameter.layout.scalar >= Scalar::f16)
            setup.arguments.emplace(parameter.name, launch.job->kernel.arguments.at(i).value);
    }
    if (!grid_given) setup.grid.reset();
    setup.block = setup.block.value_or(launch.job->launch.block);
    setup.shared_bytes = setup.shared_bytes.value_or(launch.job->launch.shared_bytes);
    setup.recorded.reset();
    return setup;
}

}  // namespace

SourceInfo source_info(const Capture& capture, std::shared_ptr<const ProgramRecord> program) {
    return {.text = capture.kernel.source, .kernels = {capture.kernel.name}, .program = std::move(program)};
}

Outcome outcome_of(const RecordedLaunch& launch) {
    if (!launch.job) return {.capture = launch.capture, .saved_analysis = launch.saved_analysis};
    return outcome_from(launch.source, launch.job, launch.capture);
}

std::shared_ptr<const Job> job_to_trace(const Outcome& outcome) {
    if (!outcome.job) return revived_job(*outcome.capture, true);
    return outcome.job_as_written ? outcome.job_as_written : outcome.job;
}

struct Runner::Kept {
    Sources sources;
    BufferStore buffers;
    CaptureCache captures;
    Engines engines;
};

Runner::Runner() : kept_(std::make_unique<Kept>()) {}
Runner::~Runner() = default;

SourceInfo Runner::inspect(const Setup& setup, Progress& progress) {
    if (setup.source.is<CaptureFile>()) {
        progress.begin("Opening");
        const auto launch = kept_->captures.launch(setup);
        return source_info(*launch->capture, kept_->captures.program());
    }
    const int architecture = ptx::architecture_for(kept_->engines.choose(setup).device());
    const auto source = kept_->sources.open(setup, architecture, progress);
    return {source->text, kernel_names(*source), source->scan.has_main, nullptr, source->warnings};
}

std::vector<ptx::Parameter> Runner::parameters(const Setup& setup, Progress& progress) {
    const ChosenKernel kernel = kept_->sources.choose(with_defaults(setup), kept_->engines.choose(setup), progress);
    std::vector<ptx::Parameter> all = kernel.source->signatures.parameters(*kernel.source->module, *kernel.entry);
    for (UserVariable& variable : user_variables(*kernel.source, all)) {
        variable.type.position = ptx::Parameter::of_variable;
        all.push_back(std::move(variable.type));
    }
    return all;
}

Outcome Runner::run(const Setup& setup, Progress& progress, const SameData& same_data) {
    if (setup.source.is<CaptureFile>()) return reopen(setup, *kept_->captures.launch(setup), progress);
    kept_->captures = {};
    if (setup.launch > 0) static_cast<void>(launch_numbered(nullptr, setup.launch));

    Engine& engine = kept_->engines.choose(setup);
    const ChosenKernel kernel = kept_->sources.choose(with_defaults(setup), engine, progress);
    std::optional<Job> changed = setup.recorded ? rebind_recorded(kernel, setup, engine.device()) : std::nullopt;
    return changed ? run_changed(kernel, setup, std::move(*changed), progress)
                   : run_by_hand(kernel, setup, progress, same_data);
}

Outcome Runner::reopen(const Setup& setup, const RecordedLaunch& launch, Progress& progress) {
    std::optional<Job> job = launch.job ? std::nullopt : carried::job_of(*launch.capture);
    if (!job) return outcome_of(launch);

    Setup again = setup;
    again.source = job->kernel.source_name;
    again.edited_source = job->kernel.source;
    again.kernel = job->kernel.name;
    if (!again.fit && !again.grid) again.grid = job->launch.grid;
    Engine& engine = kept_->engines.choose(again);
    const ChosenKernel kernel = kept_->sources.choose(again, engine, progress);
    job->module = kernel.source->module;
    const auto as_it_ran = std::make_shared<const Job>(std::move(*job));
    again.recorded = std::make_shared<const RecordedLaunch>(
        RecordedLaunch{.source = kernel.source,
                       .parameters = kernel.source->signatures.parameters(*as_it_ran->module, *kernel.entry),
                       .job = as_it_ran});
    try {
        job = rebind_recorded(kernel, again, engine.device());
    } catch (const Error& error) {
        if (!error.subject().starts_with("arg ")) throw;
        job.reset();
    }
    if (!job) return run_by_hand(kernel, apart_from_program(again, setup.grid.has_value()), progress);
    if (!setup.names_a_model() && carried::capture_name(*job, setup.seed) == carried::capture_name(*as_it_ran, 0))
        return outcome_from(kernel.source, as_it_ran, launch.capture, true);
    return run_changed(kernel, again, std::move(*job), progress);
}

Outcome Runner::run_changed(const ChosenKernel& kernel, const Setup& setup, Job job, Progress& progress) {
    if (job.heap.is_on_gpu)
        throw Error(
            "this launch cannot run again by itself: it may use what earlier kernels got from malloc on the GPU");
    progress.begin("Running");
    Capture capture = kept_->engines.run(setup, job, progress, toolchain::run_in_child);
    return outcome_from(kernel.source, std::make_shared<const Job>(std::move(job)),
                        std::make_shared<const Capture>(std::move(capture)));
}

Outcome Runner::run_by_hand(const ChosenKernel& kernel, const Setup& setup, Progress& progress,
                            const SameData& same_data) {
    progress.begin("Preparing the data");
    Binding binding = bind_arguments(kernel, setup, kept_->engines.choose(setup).device(), kept_->buffers);
    kept_->buffers.sweep();
    for (Allocation& own : binding.job.allocations) {
        const auto other = same_data.find(own.name);
        if (other == same_data.end() || other->second.layout != own.layout) continue;
        own.contents = other->second.contents;
        own.range = other->second.range;
    }
    const auto job = std::make_shared<const Job>(std::move(binding.job));
    progress.throw_if_cancelled();
    if (auto measured = setup.takes_either_engine() ? carried::capture_of(*job, setup.seed) : std::nullopt)
        return outcome_from(kernel.source, job, std::make_shared<const Capture>(std::move(*measured)), true);

    progress.begin("Running");
    Capture capture = kept_->engines.run(setup, *job, progress, toolchain::run_in_child);
    capture.remarks.insert(capture.remarks.end(), binding.remarks.begin(), binding.remarks.end());
    if (!kernel.remark.empty()) capture.remarks.push_back(kernel.remark);
    if (kernel.source->scan.has_main) {
        capture.remarks.emplace_back(
            "The file's main() did not run, so this is not the program's own launch or data; `gridlens program` and "
            "\"Run program\" run it.");
    }
    for (Finding& fault : capture.faults) mention_guesses(fault, capture.kernel);
    return outcome_from(kernel.source, job, std::make_shared<const Capture>(std::move(capture)));
}

ProgramRecord Runner::run_program(const ProgramSetup& program, Progress& progress) {
    const Setup& setup = program.setup;
    Engine& engine = kept_->engines.choose(setup);
    runtime::Plan plan{.arguments = program.arguments,
                       .engine = dynamic_cast<gpu::GpuEngine*>(&engine) ? EngineKind::gpu : EngineKind::emulator,
                       .device = engine.device(),
                       .time_limit_s = setup.time_limit_s.value_or(Job().time_limit_s),
                       .is_patient = !setup.time_limit_s,
                       .keep = program.keep,
                       .collect_output = program.collect_output,
                       .check = setup.check,
                       .warn = program.warn};
    const int architecture = ptx::architecture_for(plan.device);
    std::vector<Setup> files{setup};
    for (const std::string& file : program.more_files)
        files.push_back({.source = file, .include_directories = setup.include_directories, .defines = setup.defines});
    for (const Setup& file : files) plan.files.push_back(compile_request(file, architecture));
    plan.open_sources = [&](const std::vector<std::size_t>& chosen) {
        std::vector<Setup> of_cuda;
        of_cuda.reserve(chosen.size());
        for (const std::size_t index : chosen) of_cuda.push_back(files[index]);
        return kept_->sources.open_together(of_cuda, architecture, progress);
    };
    std::uint64_t launches = 0;
    plan.launch = [&](const Job& job, const toolchain::ChildRunner& in_child) {
        if (program.on_launch) program.on_launch(++launches);
        return kept_->engines.run(setup, job, progress, in_child);
    };
    return runtime::run(std::move(plan), progress);
}

Runner::GpuStatus Runner::gpu_status() {
    if (const gpu::GpuEngine* gpu = kept_->engines.gpu()) return {gpu->device()};
    return {std::nullopt, kept_->engines.why_no_gpu()};
}

std::optional<double> Runner::plain_time_ns(const Outcome& outcome, Progress& progress) {
    if (!outcome.job || !outcome.capture->is_sound) return std::nullopt;
    gpu::GpuEngine* gpu = kept_->engines.gpu();
    if (!gpu) return std::nullopt;
    try {
        return gpu->plain_time_ns(*outcome.job, progress, gpu::Caches::cold);
    } catch (const gpu::Unguardable&) {
        return std::nullopt;
    } catch (const gpu::OutOfMemory&) {
        return std::nullopt;
    }
}

Device Runner::calibrate(Progress& progress) {
    gpu::GpuEngine* gpu = kept_->engines.gpu();
    if (!gpu)
        throw Error(fmt::format("calibrating measures a real GPU, and {}", kept_->engines.why_no_gpu()), "engine");
    return gpu->calibrate(progress);
}

}  // namespace gridlens
