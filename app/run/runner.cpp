#include "run/runner.hpp"

#include <utility>

#include "binding/arguments.hpp"
#include "binding/variables.hpp"
#include "capture/verdict.hpp"
#include "engine/program_file.hpp"
#include "engine/program_plan.hpp"
#include "ptx/kernel_names.hpp"
#include "ptx/versions.hpp"
#include "run/capture_cache.hpp"
#include "run/engines.hpp"
#include "run/sources.hpp"
#include "setup/examples.hpp"

namespace gridlens {
namespace {

std::map<std::string, Layout> shared_types(const CompiledSource& source, const Job& job) {
    const ptx::Module& module = source.module_as_written ? *source.module_as_written : *source.module;
    const ptx::Function* entry = module.find(job.kernel.entry);
    std::map<std::string, Layout> types;
    for (const auto* variables : {&module.variables, &(entry ? entry : &job.entry())->variables}) {
        for (const ptx::Variable& variable : *variables) {
            if (variable.space != ptx::Space::shared) continue;
            if (const auto type = source.signatures.variable(variable)) types[type->name] = type->layout;
        }
    }
    return types;
}

Outcome outcome_from(const CompiledSource& source, const std::shared_ptr<const Job>& job,
                     std::shared_ptr<const Capture> capture) {
    return {.capture = std::move(capture),
            .job = job,
            .job_as_written = with_module(*job, source.module_as_written),
            .shared_types = shared_types(source, *job)};
}

}  // namespace

SourceInfo source_info(const Capture& capture, std::shared_ptr<const ProgramRecord> program) {
    return {.text = capture.kernel.source, .kernels = {capture.kernel.name}, .program = std::move(program)};
}

Outcome outcome_of(const RecordedLaunch& launch) {
    if (!launch.job) return {.capture = launch.capture, .saved_analysis = launch.saved_analysis};
    return outcome_from(*launch.source, launch.job, launch.capture);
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
        const auto& [first, program] = kept_->captures.open(setup.source.file());
        return source_info(*(setup.launch == 0 ? first.capture : launch_numbered(program.get(), setup.launch)->capture),
                           program);
    }
    const int architecture = ptx::architecture_for(kept_->engines.choose(setup).device());
    const auto source = kept_->sources.open(setup, architecture, progress);
    return {source->text, kernel_names(*source), source->scan.has_main};
}

Outcome Runner::run(const Setup& setup, Progress& progress) {
    if (!setup.source.is<CaptureFile>()) kept_->captures = {};
    const OpenedCapture saved =
        setup.source.is<CaptureFile>() ? kept_->captures.open(setup.source.file()) : OpenedCapture{};
    if (setup.launch > 0) return outcome_of(*launch_numbered(saved.program.get(), setup.launch));
    if (saved.first.capture) return {.capture = saved.first.capture, .saved_analysis = saved.first.analysis};

    Engine& engine = kept_->engines.choose(setup);
    const ChosenKernel kernel = kept_->sources.choose(with_defaults(setup), engine, progress);
    if (auto changed = setup.recorded ? rebind_recorded(kernel, setup, engine.device()) : std::nullopt) {
        const auto job = std::make_shared<const Job>(std::move(*changed));
        progress.begin("Running");
        Capture capture = kept_->engines.run(setup, *job, progress, Engines::Fallback::emulator);
        return outcome_from(*kernel.source, job, std::make_shared<const Capture>(std::move(capture)));
    }

    progress.begin("Preparing the data");
    Binding binding = bind_arguments(kernel, setup, engine.device(), kept_->buffers);
    kept_->buffers.sweep();
    const auto job = std::make_shared<const Job>(std::move(binding.job));
    progress.throw_if_cancelled();

    progress.begin("Running");
    Capture capture = kept_->engines.run(setup, *job, progress, Engines::Fallback::child_process);
    capture.remarks.insert(capture.remarks.end(), binding.remarks.begin(), binding.remarks.end());
    if (!kernel.remark.empty()) capture.remarks.push_back(kernel.remark);
    if (kernel.source->scan.has_main) {
        capture.remarks.emplace_back(
            "The file's main() did not run, so this is not the program's own launch or data; `gridlens program` and "
            "\"Run program\" run it.");
    }
    for (Finding& fault : capture.faults) mention_guesses(fault, capture.kernel);
    return outcome_from(*kernel.source, job, std::make_shared<const Capture>(std::move(capture)));
}

ProgramRecord Runner::run_program(const ProgramSetup& program, Progress& progress) {
    const Setup& setup = program.setup;
    Engine& engine = kept_->engines.choose(setup);
    runtime::Plan plan{.arguments = program.arguments,
                       .engine = dynamic_cast<gpu::GpuEngine*>(&engine) ? EngineKind::gpu : EngineKind::emulator,
                       .device = engine.device(),
                       .time_limit_s = setup.time_limit_s.value_or(Job().time_limit_s),
                       .keep = program.keep,
                       .collect_output = program.collect_output};
    const int architecture = ptx::architecture_for(plan.device);
    std::vector<Setup> files{setup};
    for (const std::string& file : program.more_files)
        files.push_back({.source = file, .include_directories = setup.include_directories, .defines = setup.defines});
    for (const Setup& file : files) plan.files.push_back(compile_request(file, architecture));
    plan.open_sources = [&] {
        std::vector<std::shared_ptr<const CompiledSource>> opened;
        opened.reserve(files.size());
        for (const Setup& file : files) opened.push_back(kept_->sources.open(file, architecture, progress));
        return opened;
    };
    std::uint64_t launches = 0;
    plan.launch = [&](const Job& job) {
        if (program.on_launch) program.on_launch(++launches);
        return kept_->engines.run(setup, job, progress, Engines::Fallback::emulator);
    };
    return runtime::run(std::move(plan), progress);
}

Runner::GpuStatus Runner::gpu_status() {
    if (const gpu::GpuEngine* gpu = kept_->engines.gpu()) return {gpu->device()};
    return {std::nullopt, kept_->engines.why_no_gpu()};
}

std::optional<double> Runner::plain_time_ns(const Outcome& outcome, Progress& progress) {
    if (!outcome.job || outcome.capture->engine != EngineKind::gpu || !outcome.capture->faults.empty())
        return std::nullopt;
    gpu::GpuEngine* gpu = kept_->engines.gpu();
    if (!gpu) return std::nullopt;
    try {
        return gpu->plain_time_ns(*outcome.job, progress);
    } catch (const gpu::Unguardable&) {
        return std::nullopt;
    }
}

}  // namespace gridlens
