#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ptx/launch_bounds.hpp"
#include "ptx/names.hpp"
#include "runtime/error_words.hpp"
#include "runtime/launch_checks.hpp"
#include "runtime/launch_job.hpp"
#include "runtime/launch_runs.hpp"
#include "runtime/work.hpp"

// Registering and launching kernels.
namespace gridlens::runtime {
namespace {

Word register_module(Session& session) {
    if (session.modules == session.plan.sources.size())
        throw Error("the program registers device code that is in none of its files");
    std::set<std::string> common;
    for (const auto& source : session.plan.sources)
        common.insert(source->common_variables.begin(), source->common_variables.end());
    session.memory.add_variables(session.modules, session.plan.sources[session.modules]->module, common);
    return session.modules++;
}

bool loads_pointers(const ptx::Module& module, const ptx::Function& entry) {
    bool loads = false;
    module.for_each_instruction(entry, [&](const ptx::Instruction& load) {
        loads |= (load.opcode == "ld" || load.opcode == "atom") && load.space() != ptx::Space::param &&
                 (load.has("u64") || load.has("b64"));
    });
    return loads;
}

void register_kernel(Session& session, Word module, Word stub, Word name) {
    const CompiledSource& source = *session.plan.sources.at(module);
    const ptx::Function* entry = ptx::find_twin(source.module->functions, session.get_text(name));
    if (!entry) return;
    const auto is_heap_call = [](const ptx::Function* function) {
        return function->name == "malloc" || function->name == "free";
    };
    session.kernels[stub] = {
        .module = module,
        .entry = entry,
        .parameters = source.signatures.parameters(*source.module, *entry),
        .loads_pointers = loads_pointers(*source.module, *entry),
        .uses_heap = std::ranges::any_of(source.module->reachable_from(*entry), is_heap_call),
        .usage = ptx::usage_of(*source.module, *entry),
        .signals = analysis::signals_of({.module = source.module, .kernel = {.entry = entry->name}})};
    session.executable.add_kernel(ptx::source_name(entry->name));
}

void register_variable(Session& session, Word module, Word shadow, Word name) {
    const ptx::Variable* variable =
        ptx::find_twin(session.plan.sources.at(module)->module->variables, session.get_text(name));
    for (auto& [slot, region] : session.memory.regions()) {
        if (!variable || (region.module != module && !region.is_common) || region.allocation.symbol != variable->name)
            continue;
        const Word address = region.allocation.address;
        session.symbols[shadow] = address;
        if (session.call != "__cudaRegisterManagedVar") return;
        session.map_on_host(region);
        session.put(shadow, address);
        session.symbols[address] = address;
    }
}

/// Fails a launch that the device would refuse.
void check_possible(Session& session, const RegisteredKernel& kernel, const Launch& launch) {
    const Device& device = session.plan.device;
    cudaError_t code = session.runtime_version() < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
    try {
        check_shape(launch, device);  // gridlens's own limit on threads is no mistake of the program's.
        code = cudaErrorInvalidClusterSize;
        if (const auto required = ptx::required_cluster(*kernel.entry); required && launch.cluster != *required)
            throw Error(fmt::format("its __cluster_dims__ accept only clusters of {}", to_string(*required)));
        if (launch.blocks_per_cluster() > kernel.cluster_limit)
            throw Error(fmt::format("a cluster holds at most {} blocks, unless cudaFuncSetAttribute allows more",
                                    kernel.cluster_limit));
        code = cudaErrorInvalidValue;
        if (launch.shared_bytes > kernel.shared_limit) {
            throw Error(fmt::format(
                "it asks for {} bytes of dynamic shared memory, and gets at most {} unless cudaFuncSetAttribute "
                "raises that",
                launch.shared_bytes, kernel.shared_limit));
        }
        ptx::check_launch_bounds(*kernel.entry, launch.block);
        code = cudaErrorLaunchOutOfResources;
        check_resources(launch, kernel.resources, device);
    } catch (const Error& error) {
        if (error.subject() == "cluster") code = cudaErrorInvalidClusterSize;
        if (error.subject() == "grid" && code == cudaErrorLaunchOutOfResources)
            code = cudaErrorCooperativeLaunchTooLarge;
        const std::string name = ptx::source_name(kernel.entry->name);
        session.journal.add_event(
            {.kind = ProgramEvent::Kind::launch, .name = name, .detail = launch_words(launch), .failed = true},
            session.where);
        session.unchecked.insert(session.journal.add_finding(
            "impossible-launch", Severity::error, session.where,
            fmt::format("{} does not start, with {}: {}.", name, error_words(code).name, error.what())));
        throw CallFailed(code);
    }
    if (launch.grid.count() > UINT32_MAX) throw Error("a launch has more than gridlens's limit of 2^32 blocks");
}

AskedLaunch ask_for(Session& session, Word stub, Launch launch, Word arguments) {
    RegisteredKernel& kernel = session.kernel_at(stub);
    if (!launch.has_clusters()) launch.cluster = ptx::required_cluster(*kernel.entry).value_or(launch.cluster);
    check_possible(session, kernel, launch);
    return {&kernel, launch, read_parameters(session, kernel, arguments)};
}

StreamWork work_of(AskedLaunch asked) {
    return [asked = std::move(asked)](Session& later, Streams::Id stream) { run_kernel(later, stream, asked); };
}

/// `spans` are where the call's shape stands in the program; its parameters are added.
void allow_repeats(Session& session, const ptx::Function& entry, Word arguments, std::vector<stand_in::Span> spans,
                   std::uint32_t times) {
    spans.push_back({arguments, entry.parameters.size() * sizeof(Word)});
    std::vector<Word> places(entry.parameters.size());
    if (!session.read(arguments, std::as_writable_bytes(std::span(places)))) return;
    for (std::size_t i = 0; i < places.size(); ++i) spans.push_back({places[i], entry.parameters[i].size()});
    std::erase_if(spans, [](const stand_in::Span& span) { return span.address == 0; });
    session.reply(stand_in::Reply::Kind::repeatable, times, spans.size());
    session.child.send(std::as_bytes(std::span(spans)), session.progress.stop_token());
}

void launch_kernel(Session& session, Word stub, Word grid, Word block, Word arguments, Word shared, Word handle,
                   Word cluster, Word cooperative) {
    const Streams::Id stream = session.stream_at(handle);
    const Launch launch{session.get<Dim3>(grid), session.get<Dim3>(block),
                        static_cast<std::uint32_t>(std::min<Word>(shared, UINT32_MAX)),
                        cluster != 0 ? session.get<Dim3>(cluster) : Dim3{}, cooperative != 0};
    AskedLaunch asked = ask_for(session, stub, launch, arguments);
    if (!session.captures.empty())
        return do_or_capture(session, handle, cudaGraphNodeTypeKernel, work_of(std::move(asked)));

    const std::uint32_t times = run_kernel(session, stream, asked);
    if (times == 0 || session.last_errors[session.thread] != cudaSuccess || !session.unchecked.empty()) return;
    allow_repeats(session, *asked.kernel->entry, arguments,
                  {{grid, sizeof(Dim3)}, {block, sizeof(Dim3)}, {cluster, sizeof(Dim3)}}, times);
    session.repeat = [&session, stream, times, asked = std::move(asked)](Word count) {
        repeat_kernel(session, stream, asked, std::min<Word>(count, times));
    };
}

/// Every request brings its repeats; this one brings nothing else.
void end_repeats(Session& /*session*/) {}

}  // namespace

StreamWork kernel_work(Session& session, Word stub, Launch launch, Word arguments) {
    return work_of(ask_for(session, stub, launch, arguments));
}

void add_launch_calls(Calls& calls) {
    calls.add({"__cudaRegisterFatBinary"}, register_module);
    calls.add({"__cudaRegisterFunction"}, register_kernel);
    calls.add({"__cudaRegisterVar", "__cudaRegisterManagedVar"}, register_variable);
    calls.add({"cudaLaunchKernel"}, launch_kernel);
    calls.add({"repeats"}, end_repeats, true);
}

}  // namespace gridlens::runtime
