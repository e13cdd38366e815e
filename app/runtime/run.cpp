#include <fmt/format.h>

#include <cstring>
#include <future>

#include "core/text.hpp"
#include "emulator/emulator.hpp"
#include "engine/program_plan.hpp"
#include "ptx/names.hpp"
#include "runtime/host_watch.hpp"
#include "runtime/launch_checks.hpp"
#include "toolchain/process.hpp"

namespace gridlens::runtime {
namespace {

void serve(Session& session) {
    Calls calls;
    for (const auto add : {add_memory_calls, add_copy_calls, add_library_calls, add_launch_calls, add_stream_calls,
                           add_graph_calls, add_pool_calls, add_query_calls, add_texture_calls, add_watch_calls})
        add(calls);
    const std::stop_token stop = session.progress.stop_token();
    session.serve_until_returned = [&] {
        stand_in::Request request{};
        while (session.child.receive(std::as_writable_bytes(std::span(&request, 1)), stop) && request.name[0] != 0) {
            const Word result = calls.carry_out(session, request);
            watch_memory_in_use(session);
            session.reply(stand_in::Reply::Kind::done, result);
        }
    };
    session.serve_until_returned();
    session.record.status = session.child.wait(stop);
}

/// What can be told only once the program has ended.
void conclude(Session& session) {
    ProgramRecord& record = session.record;
    for (const auto& [slot, region] : session.memory.regions()) {
        if (!region.freed_at) check_short_copies(session, region);
    }
    for (const std::size_t index : session.unchecked) {
        record.findings[index].message +=
            " The program never checks cudaGetLastError(), which is how to see this after a launch with <<< >>>.";
    }
    if (*record.status > 128) {
        session.journal.remark(fmt::format("The program ended with status {}, which is what signal {} ({}) gives.",
                                           *record.status, *record.status - 128, strsignal(*record.status - 128)));
    } else if (!session.pending_output.empty()) {
        session.journal.add_finding(
            "lost-output", Severity::warning, session.printed_at,
            fmt::format("This launch printed {}, but the program ends without waiting for the device, "
                        "so they are lost. Call cudaDeviceSynchronize() before it ends.",
                        counted(session.pending_output.size(), "character")));
    }
}

/// Most programs need nothing special, so the host code is built as that while the device code shows whether they do.
void build(Plan& plan, Executable& executable, const std::stop_token& stop) {
    auto building = std::async(std::launch::async, [&] { executable.build(false, false, stop); });
    plan.sources = plan.open_sources(executable.of_cuda());
    bool relocatable = false, for_this_chip_only = false;
    for (const auto& source : plan.sources) {
        relocatable |= source->ptx.find(toolchain::relocatable_mark) != std::string::npos;
        for_this_chip_only |= source->module->target.ends_with('a');
    }
    if (!relocatable && !for_this_chip_only) return building.get();
    building.wait();
    executable.build(relocatable, for_this_chip_only, stop);
}

/// A program may never launch such a kernel, so it still starts.
void name_unsupported(const Plan& plan, Journal& journal) {
    for (const auto& source : plan.sources) {
        Job job{.module = source->module, .kernel = {.source_name = source->name}};
        bind_variables(job);
        for (const ptx::Function& entry : source->module->functions) {
            if (!entry.is_entry || !entry.has_body || entry.line <= 0) continue;
            job.kernel.name = ptx::source_name(job.kernel.entry = entry.name);
            job.parameters.assign(ptx::parameter_offsets(entry).back(), {});
            const auto why = emulator::unsupported_in(job, plan.device);
            if (!why) continue;
            const std::string words =
                fmt::format("A launch of {} would stop the program: {}. Run it on a GPU.", job.kernel.name, *why);
            journal.remark(words);
            if (plan.warn) plan.warn(words);
        }
    }
}

}  // namespace

ProgramRecord run(Plan plan, Progress& progress) {
    progress.begin("Compiling");
    Executable executable(plan.files, progress.stop_token());
    build(plan, executable, progress.stop_token());
    ProgramRecord record{.engine = plan.engine, .device = plan.device};
    std::vector<std::string> command = plan.arguments;
    command.insert(command.begin(), executable.path());
    progress.begin("Running the program");
    Journal journal(record, executable, plan.keep);
    if (plan.engine == EngineKind::emulator) name_unsupported(plan, journal);
    Session session{.plan = plan,
                    .progress = progress,
                    .record = record,
                    .executable = executable,
                    .journal = std::move(journal),
                    .child = ChildProcess(command, plan.collect_output ? &record.output : nullptr)};
    try {
        serve(session);
        conclude(session);
    } catch (const Cancelled&) {
        session.journal.remark("The program was stopped before its end.");
    } catch (const Error& error) {
        record.stopped_by = fmt::format("{}: {}", session.journal.line_words(session.where), error.what());
    }
    session.clock.finish();
    mark_buffers_in_parts(session);
    session.journal.finish();
    return record;
}

}  // namespace gridlens::runtime
