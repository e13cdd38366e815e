#include <fmt/format.h>

#include <algorithm>

#include "binding/shapes.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/wording.hpp"
#include "ptx/launch_bounds.hpp"
#include "ptx/names.hpp"
#include "runtime/error_words.hpp"
#include "runtime/launch_checks.hpp"
#include "runtime/launch_job.hpp"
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
    return std::ranges::any_of(module.reachable_from(entry), [](const ptx::Function* function) {
        return std::ranges::any_of(function->body, [](const ptx::Statement& statement) {
            const auto* load = std::get_if<ptx::Instruction>(&statement);
            return load && (load->opcode == "ld" || load->opcode == "atom") && load->space() != ptx::Space::param &&
                   (load->has("u64") || load->has("b64"));
        });
    });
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

/// An access that was near no buffer or array at all.
bool is_wild(const Finding& fault) { return fault.kind == FindingKind::out_of_bounds && !fault.element; }

/// What a real GPU would make of a fault. It does not notice a small overrun, since it maps memory in large pages.
cudaError_t error_for(const Finding& fault, const Capture& capture, const ptx::Module& module) {
    if (fault.kind == FindingKind::misaligned) return cudaErrorMisalignedAddress;
    if (fault.kind == FindingKind::timeout) return cudaErrorLaunchTimeout;
    if (fault.kind == FindingKind::assertion)
        return module.find("__assertfail") ? cudaErrorAssert : cudaErrorLaunchFailure;
    const CapturedBuffer* buffer = capture.find_buffer(fault.buffer);
    if (!buffer) return is_wild(fault) ? cudaErrorIllegalAddress : cudaSuccess;
    constexpr std::int64_t page = 2 << 20;
    const std::int64_t offset = *fault.element * static_cast<std::int64_t>(buffer->layout.offset_of(1));
    return offset < -page || offset > static_cast<std::int64_t>(buffer->layout.bytes()) + page ? cudaErrorIllegalAddress
                                                                                               : cudaSuccess;
}

struct Ran {
    std::shared_ptr<const Job> job;
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<PendingLaunch> pending;
    bool suspect = false;  ///< Of reading unset memory.
};

/// A launch that is not to be kept runs without records where it can, and again with them if that shows a fault.
Ran run_job(Session& session, const RegisteredKernel& kernel, Job described) {
    const bool fits = described.fits_a_capture(), may_keep = fits && session.journal.may_keep(described.kernel.name);
    if (may_keep) guess_shapes(described, kernel.parameters, session.plan.device, session.progress);
    auto job = std::make_shared<Job>(std::move(described));
    Ran ran{job, nullptr, std::make_shared<PendingLaunch>(job)};
    for (const Allocation& allocation : job->allocations) ran.pending->job_bytes += allocation.layout.bytes();
    ran.suspect = fits && may_read_unset(session, kernel, *ran.pending);
    const auto run = [&](bool with_records) {
        job->is_recorded = with_records;
        if (with_records) describe_buffers(*job, kernel.parameters);
        ran.capture = std::make_shared<const Capture>(
            session.plan.launch(*job, std::bind_front(&GpuProcess::run, &session.gpu_process)));
    };
    // What malloc has given out on a GPU cannot be taken back, so such a launch runs once.
    run(fits && (may_keep || ran.suspect || kernel.uses_heap || !needs_no_records(session, kernel, *job)));
    if (fits && !job->is_recorded && !ran.capture->faults.empty()) run(true);
    return ran;
}

void report_too_large(Session& session, const Job& job, const Capture& capture) {
    session.journal.remark(
        fmt::format("{} has more than 2^26 threads, or a buffer of more elements, so it ran under the guards "
                    "with no capture and no deeper checks.",
                    job.kernel.name));
    for (const Finding& fault : capture.faults)
        session.journal.add_finding({std::string(name_of(fault.kind)), severity_of(fault.kind), place_of(job, fault),
                                     fault.count, fault.message});
}

void run_kernel(Session& session, Streams::Id stream, RegisteredKernel& kernel, const Launch& launch,
                const std::vector<std::byte>& parameters) {
    if (session.pending_fault != cudaSuccess) return;  // The device has stopped, though the host does not know yet.
    const auto [job, capture, pending, suspect] =
        run_job(session, kernel, make_job(session, kernel, launch, parameters));
    keep_results(session, kernel, *job, *capture);
    if (session.pending_output.empty()) session.printed_at = session.where;
    if (session.pending_output.size() < limits::printf_bytes) session.pending_output += capture->printf_text;
    if (capture->printf_calls_dropped > 0 || session.pending_output.size() >= limits::printf_bytes) {
        session.journal.remark("What kernels print between two synchronisations is cut at 16 MiB.");
    }
    for (const Finding& fault : capture->faults) {
        if (session.pending_fault == cudaSuccess) session.pending_fault = error_for(fault, *capture, *job->module);
    }
    ProgramEvent event{.kind = ProgramEvent::Kind::launch,
                       .name = job->kernel.name,
                       .detail = launch_words(launch),
                       .failed = !capture->faults.empty()};
    ++session.record.launches;
    session.record.moved_to_emulator += capture->engine != session.plan.engine;
    if (!job->fits_a_capture()) {
        report_too_large(session, *job, *capture);
    } else if (session.journal.keeps(*capture, suspect)) {
        event.launch = std::make_shared<const RecordedLaunch>(
            session.record.launches, session.plan.sources[kernel.module], kernel.parameters, job, capture);
    }
    const double sms_filled = static_cast<double>(launch.blocks()) / std::max(capture->occupancy.blocks_per_sm, 1U);
    std::uint64_t alone_ns = capture->counts.duration_ns;
    for (const ChildGrid& child : capture->children) alone_ns += child.duration_ns;
    const Streams::Work work = session.enqueue(stream, {.name = job->kernel.name,
                                                        .alone_ns = static_cast<double>(alone_ns),
                                                        .sms = std::min<double>(sms_filled, session.plan.device.sms),
                                                        .launch = session.record.launches});
    follow_launch(session, kernel, *job, *capture, pending, work, event.launch != nullptr);
    if (const auto wild = std::ranges::find_if(capture->faults, is_wild); wild != capture->faults.end())
        blame_pointers(session, kernel, *job, *wild);
    session.journal.add_event(std::move(event), session.where);
}

void launch_kernel(Session& session, Word stub, Word grid, Word block, Word arguments, Word shared, Word handle,
                   Word cluster, Word cooperative) {
    static_cast<void>(session.stream_at(handle));
    const Launch launch{session.get<Dim3>(grid), session.get<Dim3>(block),
                        static_cast<std::uint32_t>(std::min<Word>(shared, UINT32_MAX)),
                        cluster != 0 ? session.get<Dim3>(cluster) : Dim3{}, cooperative != 0};
    do_or_capture(session, handle, cudaGraphNodeTypeKernel, kernel_work(session, stub, launch, arguments));
}

}  // namespace

StreamWork kernel_work(Session& session, Word stub, Launch launch, Word arguments) {
    RegisteredKernel& kernel = session.kernel_at(stub);
    if (!launch.has_clusters()) launch.cluster = ptx::required_cluster(*kernel.entry).value_or(launch.cluster);
    check_possible(session, kernel, launch);
    return [&kernel, launch, parameters = read_parameters(session, kernel, arguments)](
               Session& later, Streams::Id stream) { run_kernel(later, stream, kernel, launch, parameters); };
}

void add_launch_calls(Calls& calls) {
    calls.add({"__cudaRegisterFatBinary"}, register_module);
    calls.add({"__cudaRegisterFunction"}, register_kernel);
    calls.add({"__cudaRegisterVar", "__cudaRegisterManagedVar"}, register_variable);
    calls.add({"cudaLaunchKernel"}, launch_kernel);
}

}  // namespace gridlens::runtime
