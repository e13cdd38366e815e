#include <fmt/format.h>

#include <algorithm>

#include "binding/arguments.hpp"
#include "binding/given_values.hpp"
#include "binding/guesses.hpp"
#include "binding/variables.hpp"
#include "core/limits.hpp"
#include "engine/kernel_call.hpp"
#include "engine/program_record.hpp"
#include "ptx/launch_bounds.hpp"

namespace gridlens {
namespace {

void reshape(Job& job, const ptx::Parameter& parameter, const Value& value) {
    const Allocation* near = job.allocation_near(load_as<std::uint64_t>(&job.parameters[parameter.offset]));
    if (!near) throw Error("the program gave it no buffer");
    Allocation& allocation = job.allocations[near - job.allocations.data()];
    const BufferSpec spec(value.buffer(), parameter.layout);
    if (!spec.has_extent || !std::holds_alternative<std::monostate>(spec.value.contents) ||
        spec.layout.elements() > limits::elements || spec.layout.bytes() != allocation.layout.bytes()) {
        throw Error(
            fmt::format("this is the program's own data, now {}; it can only take another shape of the same size",
                        to_string(allocation.layout)));
    }
    allocation.layout = spec.layout;
    allocation.range = value_range({spec.layout, allocation.contents.all()});
}

}  // namespace

std::optional<Job> rebind_recorded(const ChosenKernel& kernel, const Setup& setup, const Device& device) {
    const RecordedLaunch& recorded = *setup.recorded;
    KernelCall call = call_of(*kernel.source, *kernel.entry, kernel.resources);
    const auto same = [](const ptx::Parameter& a, const ptx::Parameter& b) {
        return a.name == b.name && a.type == b.type && a.offset == b.offset;
    };
    const auto parameters = kernel.source->signatures.parameters(*kernel.source->module, *kernel.entry);
    if (call.name != recorded.job->kernel.name || !std::ranges::equal(parameters, recorded.parameters, same))
        return std::nullopt;

    Job job = *(kernel.source == recorded.source ? recorded.job : with_module(*recorded.job, kernel.source->module));
    call.arguments = job.kernel.arguments;
    call.textures = job.kernel.textures;
    job.kernel = std::move(call);
    const auto values = given_values(setup.arguments, recorded.parameters, {});
    for (std::size_t i = 0; i < recorded.parameters.size(); ++i) {
        const ptx::Parameter& parameter = recorded.parameters[i];
        const auto given = values.find(parameter.name);
        if (given == values.end() || given->second.text() == job.kernel.arguments[i].value) continue;
        about_argument(parameter.name, [&] {
            parameter.is_pointer ? reshape(job, parameter, given->second)
                                 : store_scalars(parameter, given->second, &job.parameters[parameter.offset]);
        });
        job.kernel.arguments[i].value = given->second.text();
    }
    job.launch = {setup.grid.value_or(job.launch.grid), setup.block.value_or(job.launch.block),
                  setup.shared_bytes.value_or(job.launch.shared_bytes), job.launch.cluster, job.launch.cooperative};
    check_launch({{}, job.launch.block}, device);
    const auto largest = std::ranges::max_element(
        job.allocations, {}, [](const Allocation& each) { return each.internal ? 0 : each.layout.elements(); });
    if ((setup.fit || !setup.grid) && largest != job.allocations.end() && !largest->internal) {
        job.launch.grid = fitted_grid(largest->layout.extent, job.launch.block, kernel.usage.rank);
        job.kernel.fitted_to = largest->name;
    }
    choose_cluster(job, setup.cluster);
    check_launch(job.launch, device);
    ptx::check_launch_bounds(job.entry(), job.launch.block);
    admit(job, device);
    job.kernel.shown = setup.shown;
    return job;
}

}  // namespace gridlens
