#include "workspace/program.hpp"

#include <fmt/format.h>

#include <future>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/kernel_call.hpp"
#include "engine/program_plan.hpp"
#include "ptx/launch_bounds.hpp"
#include "workspace/buffer_spec.hpp"
#include "workspace/given_values.hpp"
#include "workspace/guesses.hpp"
#include "workspace/program_runs.hpp"
#include "workspace/variables.hpp"

namespace gridlens {
namespace {

void reshape(Job& job, const ptx::Parameter& parameter, const std::string& text) {
    const Allocation* near = job.allocation_near(load_as<std::uint64_t>(&job.parameters[parameter.offset]));
    if (!near) throw Error("the program gave it no buffer");
    Allocation& allocation = job.allocations[near - job.allocations.data()];
    const BufferSpec spec = BufferSpec::parse(text, parameter.layout);
    if (!spec.has_extent || !spec.file.empty() || spec.fill || spec.layout.elements() > limits::elements ||
        spec.layout.bytes() != allocation.layout.bytes()) {
        throw Error(
            fmt::format("this is the program's own data, now {}; it can only take another shape of the same size",
                        to_string(allocation.layout)));
    }
    allocation.layout = spec.layout;
    allocation.range = value_range({spec.layout, allocation.contents.all()});
}

}  // namespace

Setup setup_for(const Setup& program, std::shared_ptr<const RecordedLaunch> launch) {
    Setup setup = program;
    if (launch->source->path != program.source) setup.edited_source.reset();
    setup.source = launch->source->path;
    setup.kernel = launch->job->kernel.name;
    setup.grid = launch->job->launch.grid;
    setup.block = launch->job->launch.block;
    setup.shared_bytes = launch->job->launch.shared_bytes;
    setup.fit = false;
    setup.arguments.clear();
    setup.expected.clear();
    setup.shown.clear();
    setup.recorded = std::move(launch);
    return setup;
}

bool is_unchanged(const Setup& setup, const Device& device) {
    const Capture& capture = *setup.recorded->capture;
    const Launch& launch = capture.launch;
    return device == capture.device && setup.kernel == capture.kernel.name && setup.grid == launch.grid &&
           setup.block == launch.block && setup.shared_bytes == launch.shared_bytes && !setup.fit &&
           setup.arguments.empty();
}

std::shared_ptr<const Job> changed_job(const Setup& setup, const ChosenKernel& kernel, const Device& device) {
    const RecordedLaunch& recorded = *setup.recorded;
    KernelCall call = call_of(*kernel.source, *kernel.entry, resources_of(*kernel.source, *kernel.entry));
    const auto same = [](const ptx::Parameter& a, const ptx::Parameter& b) {
        return a.name == b.name && a.type == b.type && a.offset == b.offset;
    };
    const auto parameters = kernel.source->signatures.parameters(*kernel.source->module, *kernel.entry);
    if (call.name != recorded.job->kernel.name || !std::ranges::equal(parameters, recorded.parameters, same))
        return nullptr;

    Job job = *(kernel.source == recorded.source ? recorded.job : with_module(*recorded.job, kernel.source->module));
    call.arguments = job.kernel.arguments;
    job.kernel = std::move(call);
    const auto values = given_values(setup.arguments, recorded.parameters, {});
    for (std::size_t i = 0; i < recorded.parameters.size(); ++i) {
        const ptx::Parameter& parameter = recorded.parameters[i];
        const auto given = values.find(parameter.name);
        if (given == values.end() || given->second == job.kernel.arguments[i].value) continue;
        about_argument(parameter.name, [&] {
            parameter.is_pointer ? reshape(job, parameter, given->second)
                                 : store_scalars(parameter, given->second, &job.parameters[parameter.offset]);
        });
        job.kernel.arguments[i].value = given->second;
    }
    job.launch = {setup.grid.value_or(job.launch.grid), setup.block.value_or(job.launch.block),
                  setup.shared_bytes.value_or(job.launch.shared_bytes)};
    check_launch({{}, job.launch.block}, device);
    const auto largest = std::ranges::max_element(
        job.allocations, {}, [](const Allocation& each) { return each.internal ? 0 : each.layout.elements(); });
    if ((setup.fit || !setup.grid) && largest != job.allocations.end() && !largest->internal) {
        job.launch.grid =
            fitted_grid(largest->layout.extent, job.launch.block, ptx::usage_of(*job.module, job.entry()).rank);
        job.kernel.fitted_to = largest->name;
    }
    check_launch(job.launch, device);
    ptx::check_launch_bounds(job.entry(), job.launch.block);
    check_resources(job.launch, job.kernel.resources, device);
    job.kernel.shown = setup.shown;
    return std::make_shared<const Job>(std::move(job));
}

ProgramRecord run_program(const ProgramSetup& program, Sources& sources, Engines& engines, Progress& progress) {
    Setup setup = program.setup;
    Engine& engine = engines.choose(setup);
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
        for (const Setup& file : files) opened.push_back(sources.open(file, architecture, progress));
        return opened;
    };
    std::uint64_t launches = 0;
    plan.launch = [&](const Job& job) {
        if (program.on_launch) program.on_launch(++launches);
        return engines.run(setup, job, progress, Engines::Repeatable::no);
    };
    return runtime::run(plan, progress);
}

}  // namespace gridlens
