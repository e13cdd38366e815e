#include "gpu/cuda/bare_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "gpu/cuda/context.hpp"
#include "gpu/cuda/device_code.hpp"
#include "gpu/cuda/microbenchmarks.hpp"
#include "gpu/probes/light.hpp"
#include "gpu/recall.hpp"
#include "gpu/register_limit.hpp"
#include "ptx/print.hpp"

namespace gridlens::gpu {
namespace {

constexpr std::size_t most_launches = 9, libraries_kept = 32;
constexpr double enough_ns = 0.2e9;

bool is_function_address(const Job& job, std::uint64_t word) {
    return word >= address_space::function_address(0) &&
           word < address_space::function_address(job.module->functions.size());
}

/// The allocation that the word points into, or just past.
const Allocation* pointee(const Job& job, std::uint64_t word) {
    const Allocation* near = job.allocation_near(word);
    return near && word - near->address <= near->layout.bytes() ? near : nullptr;
}

/// Loading the module gives such a variable real addresses of its own accord.
bool is_linked(const Job& job, const Allocation& allocation) {
    const auto variable = std::ranges::find(job.module->variables, allocation.symbol, &ptx::Variable::name);
    return variable != job.module->variables.end() && !variable->relocations.empty();
}

[[noreturn]] void refuse(const std::string& holder) {
    throw Unguardable(fmt::format("{} holds an address, so the kernel cannot be timed without its probes", holder));
}

void refuse_addresses_in_data(const Job& job) {
    if (!job.kernel.textures.empty()) refuse("a texture or a surface");
    for (const Allocation& allocation : job.allocations) {
        const auto is_address = [&](std::uint64_t word) {
            return pointee(job, word) || is_function_address(job, word);
        };
        if (!is_linked(job, allocation) &&
            std::ranges::any_of(Array<std::uint64_t>(allocation.contents.storage()).all(), is_address)) {
            refuse(allocation.name);
        }
    }
}

/// Gives each allocation a fresh real address with its contents, as a probed run does, and returns the parameters.
std::vector<std::byte> prepare(Processor& processor, const Job& job, const Plan& plan, const Library& library,
                               std::vector<SharedMemory>& held) {
    held.clear();
    std::vector<std::uint64_t> addresses;
    for (std::size_t i = 0; i < job.allocations.size(); ++i) {
        const Allocation& allocation = job.allocations[i];
        const CUdeviceptr variable = allocation.symbol.empty() ? 0 : library.variable(allocation.symbol);
        held.push_back(plan.cell_shifts[i] && !variable ? processor.copy(allocation.contents)
                                                        : processor.input(allocation.contents));
        addresses.push_back(variable ? variable : held.back()->address());
        if (!variable || is_linked(job, allocation)) continue;
        check(cuda().copy_on_device(variable, held.back()->address(), held.back()->size(), Context::get().stream()));
    }
    std::vector<std::byte> parameters = job.parameters;
    const std::vector<ptx::Variable>& declared = job.entry().parameters;
    const std::vector<std::uint32_t> offsets = ptx::parameter_offsets(job.entry());
    for (std::size_t i = 0; i < declared.size(); ++i) {
        if (declared[i].align < sizeof(std::uint64_t)) continue;
        for (std::size_t at = offsets[i]; at + 8 <= offsets[i] + declared[i].size(); at += 8) {
            const auto word = load_as<std::uint64_t>(&parameters[at]);
            if (is_function_address(job, word)) refuse("an argument");
            if (const Allocation* target = job.allocation_near(word)) {
                store_as(&parameters[at], addresses[target - job.allocations.data()] + (word - target->address));
            }
        }
    }
    return parameters;
}

}  // namespace

const Library& BareRuns::library_for(const Job& job, bool is_light) {
    const auto matches = [&](const Loaded& known) {
        return known.module == job.module && known.entry == job.kernel.entry && known.is_light == is_light;
    };
    return *recall(loaded_, libraries_kept, matches, [&] {
                const std::string ptx =
                    ptx::print((is_light ? with_light_probes : kernel_alone)(*job.module, job.entry()));
                const int registers =
                    is_light ? registers_at_same_occupancy(processor_.device(), job.kernel.resources) : 0;
                loaded_.push_front({job.module, job.kernel.entry, is_light,
                                    std::make_unique<Library>(ptx, job.kernel.entry, registers)});
            }).library;
}

double BareRuns::plain_time_ns(const Job& job, const Plan& plan, Caches caches, Progress& progress) {
    refuse_addresses_in_data(job);
    progress.begin("Timing");
    const Library& library = library_for(job, false);
    std::vector<SharedMemory> held;
    std::vector<double> times;
    while (times.size() < most_launches && std::reduce(times.begin(), times.end()) < enough_ns) {
        const std::vector<std::byte> parameters = prepare(processor_, job, plan, library, held);
        if (caches == Caches::cold) evict_l2();
        times.push_back(time_alone([&] { library.launch(job, parameters); }, job.time_limit_s, progress));
    }
    std::ranges::sort(times);
    return times[(times.size() - 1) / 2];
}

LightRun BareRuns::run_lightly(const Job& job, const Plan& plan, Progress& progress) {
    const Library& library = library_for(job, true);
    std::vector<SharedMemory> held;
    const std::vector<std::byte> parameters = prepare(processor_, job, plan, library, held);
    const SharedMemory warps = processor_.uninitialized(job.launch.warps() * sizeof(WarpRecord));
    const SharedMemory places = processor_.uninitialized(job.launch.warps() * sizeof(std::uint32_t));
    Context::get().timed([&] { library.launch(job, parameters, {warps->address(), places->address()}); },
                         job.time_limit_s, progress, [] {});
    return {warps, places, library.blocks_per_sm(job.launch)};
}

}  // namespace gridlens::gpu
