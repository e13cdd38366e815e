#include "runtime/host_watch.hpp"

#include <fmt/format.h>

#include "runtime/hazards.hpp"

namespace gridlens::runtime {
namespace {

using stand_in::AfterFault;
using stand_in::page_bytes;
using Allow = stand_in::Reply::Kind;

/// Harmless accesses beside watched bytes are let through one at a time, which is slow. Once a program has had
/// `most_steps`, a page is left open after a few.
constexpr std::uint32_t most_steps = 20000, few_steps = 16;

/// The pages that are the region's alone: registered memory shares its first and last with whatever lies beside it.
ByteRanges own_pages(const Region& region) {
    const Word end = region.host_address + region.bytes;
    ByteRanges pages;
    append(pages,
           {round_up(region.host_address, page_bytes),
            region.kind == Region::Kind::registered ? end / page_bytes * page_bytes : round_up(end, page_bytes)});
    return pages;
}

ByteRanges pages_of(const Region& region, const ByteRanges& bytes) {
    constexpr std::size_t most_ranges = 64;
    ByteRanges pages;
    for (const auto [first, end] : bytes)
        append(pages, {(region.host_address + first) / page_bytes * page_bytes,
                       round_up(region.host_address + end, page_bytes)});
    if (pages.size() > most_ranges) pages = {{pages.front().first, pages.back().end}};
    return both(pages, own_pages(region));
}

void allow(Session& session, Allow what, const ByteRanges& pages) {
    for (const auto [first, end] : pages) static_cast<void>(session.ask(what, first, end - first));
}

void update_watch(Session& session, Region& region) {
    Region::Watch& watch = region.watch;
    ByteRanges closed, read_only;
    for (const Use& use : region.uses) {
        if (use.host_may_look) continue;
        closed = either(closed, pages_of(region, use.written));
        read_only = either(read_only, pages_of(region, use.read));
    }
    read_only = without(without(read_only, closed), watch.left_open);
    closed = without(closed, watch.left_open);
    if (closed == watch.closed && read_only == watch.read_only) return;
    allow(session, Allow::allow_all, without(either(watch.closed, watch.read_only), either(closed, read_only)));
    allow(session, Allow::allow_reading, without(read_only, watch.read_only));
    allow(session, Allow::allow_nothing, without(closed, watch.closed));
    watch.closed = std::move(closed);
    watch.read_only = std::move(read_only);
}

void explain_crash(Session& session, Word address) {
    const Region* region = session.memory.near(address);
    if (region && region->freed_at) {
        session.journal.add_finding("use-after-free", Severity::error, session.where,
                                    fmt::format("Host code uses memory that {} has freed, and crashes.",
                                                session.journal.line_words(*region->freed_at)));
    } else if (region && !region->on_host()) {
        session.journal.add_finding(
            "device-pointer", Severity::error, session.where,
            fmt::format("Host code follows a pointer to the device memory from {}, and crashes. Copy the data with "
                        "cudaMemcpy, or allocate it with cudaMallocManaged.",
                        session.journal.line_words(region->made_at)));
    } else {
        session.journal.remark(fmt::format("Host code crashed at {}, on the address {:#x}.",
                                           session.journal.line_words(session.where), address));
    }
}

AfterFault on_host_access(Session& session, Word address, bool writes) {
    Region* region = session.memory.near(session.memory.on_device(address));
    const ByteRange byte{address, address + 1};
    if (!region || !region->on_host() || !covers(own_pages(*region), byte)) {
        explain_crash(session, address);
        return AfterFault::crash;
    }
    Region::Watch& watch = region->watch;
    const Word offset = address - region->host_address;
    const ByteRanges page = pages_of(*region, {{offset, offset + 1}});
    if (!covers(watch.closed, byte) && !covers(watch.read_only, byte)) {
        // Another thread's call has come between the fault and this one.
        const bool opened = session.ask(Allow::allow_all, page[0].first, page_bytes);
        return opened && ++watch.steps < 2 * most_steps ? AfterFault::go_on : AfterFault::crash;
    }
    if (!check_host_use(session, *region, {offset, offset + 1}, writes) && ++watch.steps > few_steps &&
        ++session.steps > most_steps)
        watch.left_open = either(watch.left_open, page);
    update_watch(session, *region);
    return covers(watch.closed, byte)      ? AfterFault::step_then_allow_nothing
           : covers(watch.read_only, byte) ? AfterFault::step_then_allow_reading
                                           : AfterFault::go_on;
}

Word host_access(Session& session, Word address, bool writes) {
    return static_cast<Word>(on_host_access(session, address, writes));
}

void host_transfer(Session& session, Word address, Word size, bool writes) {
    for (Region* region : session.in_use) {
        if (!region->on_host()) continue;
        const Word start = region->host_address;
        for (const auto [first, end] : both({{address, address + size}}, {{start, start + region->bytes}})) {
            if (!check_host_use(session, *region, {first - start, end - start}, writes))
                region->watch.left_open =
                    either(region->watch.left_open, pages_of(*region, {{first - start, end - start}}));
        }
    }
}

}  // namespace

void watch_memory_in_use(Session& session) {
    for (Region* region : session.in_use) {
        if (region->on_host()) update_watch(session, *region);
        if (region->uses.empty()) region->watch = {};
    }
    std::erase_if(session.in_use, [](const Region* region) { return region->uses.empty(); });
}

void open_pages(Session& session, Region& region) {
    allow(session, Allow::allow_all,
          either(std::exchange(region.watch.closed, {}), std::exchange(region.watch.read_only, {})));
}

void add_watch_calls(Calls& calls) {
    calls.add({"host_access"}, host_access, true);
    calls.add({"host_transfer"}, host_transfer, true);
}

}  // namespace gridlens::runtime
