#include "runtime/launch_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binding/shapes.hpp"
#include "core/limits.hpp"
#include "engine/wording.hpp"
#include "ptx/driver_state.hpp"
#include "runtime/launch_checks.hpp"
#include "runtime/launch_job.hpp"

namespace gridlens::runtime {
namespace {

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

std::shared_ptr<const Capture> run_on_engine(Session& session, const Job& job) {
    const auto in_child = [&](const Job& moved, Progress& progress) {
        if (moved.times > 1) throw Error("a child process runs a launch only once");
        return session.gpu_process.run(moved, progress);
    };
    return std::make_shared<const Capture>(session.plan.launch(job, in_child));
}

std::shared_ptr<PendingLaunch> pending_of(const std::shared_ptr<const Job>& job) {
    auto pending = std::make_shared<PendingLaunch>(job);
    for (const Allocation& allocation : job->allocations) pending->job_bytes += allocation.layout.bytes();
    return pending;
}

/// A launch that is not to be kept runs without records where it can, and again with them if that shows a fault.
Ran run_job(Session& session, const RegisteredKernel& kernel, Job described) {
    const bool fits = described.fits_a_capture(), may_keep = fits && session.journal.may_keep(described.kernel.name);
    if (may_keep) guess_shapes(described, kernel.parameters, kernel.usage, session.plan.device, session.progress);
    auto job = std::make_shared<Job>(std::move(described));
    Ran ran{job, nullptr, pending_of(job)};
    ran.suspect = fits && may_read_unset(session, kernel, *ran.pending);
    const auto run = [&](bool with_records) {
        job->is_recorded = with_records;
        if (with_records) describe_buffers(*job, kernel.parameters);
        ran.capture = run_on_engine(session, *job);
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

void enter_launch(Session& session, Streams::Id stream, RegisteredKernel& kernel, const Ran& ran) {
    const auto& [job, capture, pending, suspect] = ran;
    const Launch& launch = job->launch;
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
    std::uint64_t alone_ns = capture->counts.duration_ns / job->times;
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

bool is_quiet(const Capture& capture) {
    const bool ran_here = capture.threads.empty();  // A child process always records.
    return capture.faults.empty() && capture.printf_text.empty() &&
           (capture.engine == EngineKind::emulator || (capture.is_sound && ran_here));
}

/// Whether nothing but the device's own memory can tell when the launch runs, and a kernel can follow itself as it is.
bool can_wait(Session& session, const RegisteredKernel& kernel, const Job& job) {
    return !job.is_recorded && !kernel.uses_heap && !job.launch.cooperative && job.kernel.textures.empty() &&
           !job.allocation_of(ptx::child_queue) &&
           std::ranges::none_of(job.allocations, [&](const Allocation& allocation) {
               return session.memory.near(allocation.address)->on_host();
           });
}

}  // namespace

std::uint32_t run_kernel(Session& session, Streams::Id stream, const AskedLaunch& asked) {
    // The device may have stopped, though the host does not know yet.
    if (session.pending_fault != cudaSuccess) return 0;
    RegisteredKernel& kernel = *asked.kernel;
    const Ran ran = run_job(session, kernel, make_job(session, kernel, asked.launch, asked.parameters));
    keep_results(session, kernel, *ran.job, *ran.capture);
    enter_launch(session, stream, kernel, ran);
    if (!is_quiet(*ran.capture) || !can_wait(session, kernel, *ran.job)) return 0;
    constexpr std::uint64_t most_ns = 50'000'000, most_times = 1024;  // They share one deadline.
    return std::min(most_times, most_ns / (ran.capture->counts.duration_ns + 1));
}

void repeat_kernel(Session& session, Streams::Id stream, const AskedLaunch& asked, std::uint32_t times) {
    RegisteredKernel& kernel = *asked.kernel;
    if (session.plan.engine == EngineKind::gpu) {
        const auto job = std::make_shared<Job>(make_job(session, kernel, asked.launch, asked.parameters));
        job->is_recorded = false;
        job->times = times;
        const Ran ran{job, run_on_engine(session, *job), pending_of(job)};
        if (ran.capture->engine == EngineKind::gpu && is_quiet(*ran.capture)) {
            keep_results(session, kernel, *job, *ran.capture);
            for (std::uint32_t i = 0; i < times; ++i) enter_launch(session, stream, kernel, ran);
            return;
        }
    }
    for (std::uint32_t i = 0; i < times; ++i) run_kernel(session, stream, asked);
}

}  // namespace gridlens::runtime
