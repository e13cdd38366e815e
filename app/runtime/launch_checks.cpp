#include "runtime/launch_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "runtime/hazards.hpp"

namespace gridlens::runtime {
namespace {

/// False only where the code shows that it does not.
bool may_read(const RegisteredKernel& kernel, const Job& job, const Allocation& allocation) {
    if (allocation.internal) return false;
    bool named = false, read = kernel.loads_pointers || kernel.usage.symbols.contains(allocation.symbol);
    for (const ptx::Parameter& parameter : kernel.parameters) {
        if (!parameter.is_pointer ||
            job.allocation_near(load_as<Word>(&job.parameters[parameter.offset])) != &allocation)
            continue;
        const auto use = kernel.usage.pointers.find(parameter.offset);
        named = true;
        read |= use == kernel.usage.pointers.end() || use->second.loaded || use->second.updated;
    }
    return read || (!named && allocation.symbol.empty());
}

/// Whether an argument is to blame.
bool blame_arguments(Session& session, const RegisteredKernel& kernel, const Job& job) {
    bool blamed = false;
    for (const ptx::Parameter& parameter : kernel.parameters) {
        const Word value = parameter.is_pointer ? load_as<Word>(&job.parameters[parameter.offset]) : 0;
        const Region* region = session.memory.near(value);
        if (value == 0 || value - address_space::heap <= UINT32_MAX || (region && !region->freed_at)) continue;
        blamed = true;
        if (region) {
            session.journal.add_finding("use-after-free", Severity::error, session.where,
                                        fmt::format("{} is given as {} memory that {} has freed.", job.kernel.name,
                                                    parameter.name, session.journal.line_words(*region->freed_at)));
        } else {
            session.journal.add_finding(
                "host-pointer", Severity::error, session.where,
                fmt::format("{} is given a host pointer as {}. A kernel cannot reach the host's memory: allocate with "
                            "cudaMalloc, copy the data there, and pass that pointer.",
                            job.kernel.name, parameter.name));
        }
    }
    return blamed;
}

/// The doubleword in the launch's buffers that points nearest before the address.
HostFinding::Data holder_of(Session& session, const Job& job, Word address) {
    HostFinding::Data nearest;
    Word least = Word{1} << 32;
    for (const Allocation& allocation : job.allocations) {
        const std::span<const std::byte> bytes = allocation.contents.all();
        for (std::size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
            const Word pointer = load_as<Word>(&bytes[at]);
            if (pointer < stand_in::page_bytes || address - pointer >= least) continue;
            least = address - pointer;
            nearest = session.memory.near(allocation.address)->data_at(at);
        }
    }
    return nearest;
}

const RegisteredKernel::Precedent* precedent_of(const RegisteredKernel& kernel, const Job& job) {
    const auto found = std::ranges::find_if(kernel.precedents, [&](const RegisteredKernel::Precedent& each) {
        return each.launch == job.launch && each.parameters == job.parameters;
    });
    return found == kernel.precedents.end() ? nullptr : &*found;
}

}  // namespace

bool may_read_unset(Session& session, const RegisteredKernel& kernel, PendingLaunch& launch) {
    const std::shared_ptr<const Job> job = launch.job;
    bool suspect = false;
    for (std::size_t i = 0; i < job->allocations.size(); ++i) {
        const Allocation& allocation = job->allocations[i];
        if (allocation.unset.empty() || !may_read(kernel, *job, allocation)) continue;
        const bool is_new =
            session.given_unset.emplace(&kernel, session.memory.near(allocation.address)->made_at).second;
        if (!is_new || !session.plan.check || session.journal.may_keep(job->kernel.name)) continue;
        if (const auto* footprints = footprints_of(session, launch))
            suspect |= !both(either((*footprints)[i].loaded, (*footprints)[i].atomic), allocation.unset).empty();
    }
    return suspect;
}

bool needs_no_records(Session& session, const RegisteredKernel& kernel, const Job& job) {
    if (precedent_of(kernel, job)) return true;
    // Otherwise what it writes must not matter: nothing can clash with it, and nothing is left for it to set.
    const auto is_plain = [&](const Allocation& allocation) {
        return allocation.unset.empty() &&
               !session.memory.regions().at(*address_space::slot_of(allocation.address)).on_host();
    };
    return session.streams.has_only_legacy() && session.graph_depth == 0 &&
           std::ranges::all_of(job.allocations, is_plain);
}

void follow_launch(Session& session, RegisteredKernel& kernel, const Job& job, const Capture& capture,
                   const std::shared_ptr<PendingLaunch>& pending, Streams::Work work, bool kept) {
    constexpr std::size_t most_precedents = 64;
    const RegisteredKernel::Precedent* precedent = capture.all_writers_known ? nullptr : precedent_of(kernel, job);
    RegisteredKernel::Precedent own{job.launch, job.parameters};
    for (std::size_t i = 0; i < job.allocations.size(); ++i) {
        const Allocation& allocation = job.allocations[i];
        if (allocation.internal) continue;
        Region& region = *session.memory.near(allocation.address);
        if (kept || region.seen_as.buffer.empty())
            region.seen_as = {kept ? session.record.launches : 0, allocation.name};
        check_memset(session, region);

        const CapturedBuffer* buffer = capture.find_buffer(allocation.name);
        const bool as_before = precedent && precedent->written.contains(allocation.address);
        Use use{work, job.kernel.name, session.where,
                as_before ? precedent->written.at(allocation.address) : analysis::written_bytes(*buffer)};
        own.written[allocation.address] = use.written;
        // After a fault, what is left unset is only its consequence. What may have been written unseen counts as set.
        region.allocation.unset =
            region.on_host() || !capture.faults.empty() || (buffer->changed() && !capture.all_writers_known)
                ? ByteRanges{}
                : without(allocation.unset, use.written);
        if (!use.written.empty()) {
            const ByteRanges before = std::exchange(region.last_written[job.kernel.name], use.written);
            if (!before.empty() && both(before, use.written).empty())
                session.written_in_parts.insert(allocation.address);
        }
        use.host_may_look = kernel.signals.with_host;
        if (kernel.signals.has_atomics) use.atomic = use.written;
        if (session.plan.check && may_read(kernel, job, allocation)) {
            use.read = {{0, region.bytes}};
            use.inexact = pending;
            use.allocation = i;
        }
        add_use(session, region, std::move(use));
    }
    if (!capture.all_writers_known || !capture.faults.empty()) return;
    kernel.precedents.push_front(std::move(own));
    if (kernel.precedents.size() > most_precedents) kernel.precedents.pop_back();
}

void mark_buffers_in_parts(Session& session) {
    for (ProgramEvent& event : session.record.events) {
        if (!event.launch || session.written_in_parts.empty()) continue;
        RecordedLaunch launch = *event.launch;
        Job job = *launch.job;
        for (Allocation& allocation : job.allocations)
            allocation.in_parts = session.written_in_parts.contains(allocation.address);
        launch.job = std::make_shared<const Job>(std::move(job));
        event.launch = std::make_shared<const RecordedLaunch>(std::move(launch));
    }
}

HostLine place_of(const Job& job, const Finding& fault) {
    return {fault.header.empty() ? job.kernel.source_name : fault.header, number_in_file(fault.line),
            std::string(line_of(job.kernel.source, fault.line))};
}

void blame_pointers(Session& session, const RegisteredKernel& kernel, const Job& job, const Finding& fault) {
    std::byte byte{};
    if (blame_arguments(session, kernel, job) || !session.read(fault.address, {&byte, 1})) return;
    const HostFinding::Data holder = holder_of(session, job, fault.address);
    session.journal.add_finding(
        {"host-pointer", Severity::error, place_of(job, fault), 1,
         fmt::format("{} follows a pointer{} into the host's memory, which a kernel cannot reach. Copying a struct or "
                     "an array of pointers does not copy what they point at: give that its own cudaMalloc and "
                     "cudaMemcpy, and store the device pointer.",
                     job.kernel.name,
                     holder.buffer.empty() ? "" : fmt::format(", at byte {} of {},", holder.byte, holder.buffer)),
         holder});
}

}  // namespace gridlens::runtime
