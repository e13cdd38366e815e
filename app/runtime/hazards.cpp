#include "runtime/hazards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace gridlens::runtime {
namespace {

/// Bounds on what one region's uses keep alive. The oldest go first; what clashes with them mostly does with later
/// ones.
constexpr std::size_t most_uses = 512, most_inexact = 32;
constexpr std::uint64_t most_job_bytes = 256U << 20;

struct Clash {
    std::uint64_t byte = 0;
    bool earlier_writes = false, later_writes = false;
};

std::optional<Clash> clash_of(const Use& earlier, const Use& later) {
    if (const ByteRanges bytes = without(both(earlier.written, later.written), both(earlier.atomic, later.atomic));
        !bytes.empty())
        return Clash{bytes[0].first, true, true};
    if (const ByteRanges bytes = both(later.read, earlier.written); !bytes.empty())
        return Clash{bytes[0].first, true, false};
    if (const ByteRanges bytes = both(later.written, earlier.read); !bytes.empty())
        return Clash{bytes[0].first, false, true};
    return std::nullopt;
}

void give_up_reads(Use& use) {
    use.inexact.reset();
    use.read.clear();
}

void make_exact(Session& session, Use& use) {
    const std::shared_ptr<PendingLaunch> launch = use.inexact;
    if (!launch) return;
    give_up_reads(use);
    if (const auto* footprints = footprints_of(session, *launch)) {
        use.read = (*footprints)[use.allocation].loaded;
        use.atomic = (*footprints)[use.allocation].atomic;
    }
}

/// An inexact use takes all writes of a kernel that has atomics to be atomic, so two of them may yet clash.
std::optional<Clash> exact_clash_of(Session& session, Use& earlier, Use& later) {
    if (!both(earlier.atomic, later.atomic).empty()) {
        make_exact(session, earlier);
        make_exact(session, later);
    }
    for (;;) {
        const std::optional<Clash> clash = clash_of(earlier, later);
        Use* reader = !clash ? nullptr : !clash->earlier_writes ? &earlier : !clash->later_writes ? &later : nullptr;
        if (!reader || !reader->inexact) return clash;
        make_exact(session, *reader);
    }
}

void report(Session& session, const Region& region, const Use& earlier, const Use& later, Clash clash,
            std::string_view advice) {
    const std::string data =
        region.seen_as.buffer.empty()
            ? fmt::format("byte {} of the memory from {}", clash.byte, session.journal.line_words(region.made_at))
            : fmt::format("{}[{}]", region.seen_as.buffer, clash.byte / std::max<Word>(region.element_size, 1));
    session.journal.add_finding(
        "unsynchronized", Severity::error, session.where,
        fmt::format("{} {} {} while {}, from {}, may still be {} it. {}", later.name,
                    clash.later_writes ? "writes" : "reads", data, earlier.name,
                    session.journal.line_words(earlier.where), clash.earlier_writes ? "writing" : "reading", advice),
        region.data_at(clash.byte));
}

/// Whether all that could clash with the earlier one would clash with the later too, which follows it.
bool replaces(const Use& later, const Use& earlier) {
    if (later.host_may_look != earlier.host_may_look || later.atomic != earlier.atomic) return false;
    const ByteRanges surely_used = later.inexact ? later.written : either(later.written, later.read);
    return without(earlier.written, later.written).empty() && without(earlier.read, surely_used).empty();
}

void keep_in_bounds(std::vector<Use>& uses) {
    if (uses.size() > most_uses) uses.erase(uses.begin());
    std::size_t inexact = 0;
    std::uint64_t bytes = 0;
    for (Use& use : std::views::reverse(uses)) {
        if (!use.inexact || !use.inexact->job) continue;
        if (++inexact > most_inexact || bytes > most_job_bytes) {
            give_up_reads(use);
        } else {
            bytes += use.inexact->job_bytes;
        }
    }
    std::erase_if(uses, [](const Use& use) { return use.written.empty() && use.read.empty(); });
}

}  // namespace

const std::vector<analysis::Footprint>* footprints_of(Session& session, PendingLaunch& launch) {
    if (const std::shared_ptr<const Job> job = std::exchange(launch.job, nullptr)) {
        const std::chrono::duration<double> left =
            std::chrono::duration<double>(session.plan.time_limit_s) - session.time_on_footprints;
        const auto started = std::chrono::steady_clock::now();
        if (left.count() > 0)
            launch.footprints = analysis::footprints_of(*job, session.plan.device, left, session.progress);
        session.time_on_footprints += std::chrono::steady_clock::now() - started;
        if (!launch.footprints) {
            session.journal.add_finding(
                "incomplete", Severity::warning, session.where,
                fmt::format("Here it matters what {} reads, and the emulator could not learn that within {} s for the "
                            "whole program. So only what it writes was checked against other streams and the host. "
                            "Raise --time-limit, or use less data.",
                            job->kernel.name, session.plan.time_limit_s));
        }
    }
    return launch.footprints ? &*launch.footprints : nullptr;
}

void add_use(Session& session, Region& region, Use use) {
    const auto is_before = [&](const Use& earlier) {
        return session.streams.comes_before(earlier.work, use.work.stream);
    };
    for (Use& earlier : std::views::reverse(region.uses)) {
        const std::optional<Clash> clash = is_before(earlier) ? std::nullopt : exact_clash_of(session, earlier, use);
        if (!clash) continue;
        report(
            session, region, earlier, use, *clash,
            session.graph_depth > 0
                ? "Nothing in the graph orders them: make the second node depend on the first."
                : "They are in different streams, and nothing orders them: put both in one stream, or record an event "
                  "after the first and call cudaStreamWaitEvent before the second.");
        break;
    }
    std::erase_if(region.uses, [&](const Use& earlier) { return is_before(earlier) && replaces(use, earlier); });
    region.uses.push_back(std::move(use));
    keep_in_bounds(region.uses);
    session.in_use.insert(&region);
}

bool check_host_use(Session& session, Region& region, ByteRange bytes, bool writes) {
    Use host{.name = "Host code"};
    append(writes ? host.written : host.read, bytes);
    for (Use& earlier : std::views::reverse(region.uses)) {
        const std::optional<Clash> clash =
            earlier.host_may_look ? std::nullopt : exact_clash_of(session, earlier, host);
        if (!clash) continue;
        report(session, region, earlier, host, *clash,
               fmt::format("A launch or an asynchronous copy returns before its work is done: call "
                           "cudaDeviceSynchronize() first{}.",
                           earlier.work.stream == Streams::legacy ? "" : ", or cudaStreamSynchronize on its stream"));
        for (Use& use : region.uses) use.host_may_look = true;
        return true;
    }
    return false;
}

void forget_finished_uses(Session& session) {
    for (Region* region : session.in_use)
        std::erase_if(region->uses, [&](const Use& use) { return session.streams.is_finished(use.work); });
}

}  // namespace gridlens::runtime
