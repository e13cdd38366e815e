#include "gpu/results.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/limits.hpp"
#include "engine/device_printf.hpp"
#include "gpu/probes/helpers.hpp"

namespace gridlens::gpu {
namespace {

/// A string as it was before the launch, which is all there is to know of a literal.
std::string initial_string(const Job& job, std::uint64_t address) {
    const Allocation* near = job.allocation_near(address);
    if (!near || address - near->address >= near->contents.size()) return "(bad pointer)";
    return text_of(near->contents.all().subspan(address - near->address));
}

}  // namespace

std::vector<Fault> read_faults(const Storage& status, std::span<const Fault> sites, const Job& job) {
    std::vector<FaultRecord> records(sites.size());
    status.read(sizeof(Status), std::as_writable_bytes(std::span(records)));
    std::multimap<std::uint32_t, Fault> by_order;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const FaultRecord& record = records[i];
        if (record.count == 0) continue;
        Fault fault = sites[i];
        fault.count = record.count;
        fault.thread = {~static_cast<std::uint32_t>(record.claim >> 32)};
        fault.address = record.detail_high << 32 | (record.detail_low & UINT32_MAX);
        if (fault.kind == FindingKind::assertion && fault.address != 0)
            fault.condition = initial_string(job, fault.address);
        if (fault.space == ptx::Space::shared && fault.variable_size == 0) {
            fault.variable_size =
                job.launch.shared_bytes + (fault.variable.empty() ? job.kernel.resources.shared_bytes : 0);
        }
        by_order.emplace(static_cast<std::uint32_t>(record.order), std::move(fault));
    }
    std::vector<Fault> faults;
    faults.reserve(by_order.size());
    for (auto& [order, fault] : by_order) faults.push_back(std::move(fault));
    return faults;
}

void read_log(const Storage& log, const Status& status, const Job& job, Capture& capture) {
    Bytes bytes(std::min<std::uint64_t>(status.log_bytes, log.size()));
    log.read(0, bytes.span());
    std::vector<std::pair<BlockNumber, std::uint32_t>> places;
    for (std::size_t at = 0; at < std::min<std::size_t>(bytes.size(), LogEntry::capacity);) {
        const auto entry = load_as<LogEntry>(bytes.data() + at);
        places.emplace_back(job.launch.block_of({entry.thread}), at);
        at += sizeof entry + round_up<std::size_t>(entry.size, 8);
    }
    std::ranges::sort(places);

    capture.printf_calls_dropped = status.calls_dropped;
    std::map<std::uint32_t, std::map<std::uint64_t, std::string>> strings;  // For each thread's next call.
    bool full = false;
    for (const auto& [block, at] : places) {
        const auto entry = load_as<LogEntry>(bytes.data() + at);
        const auto payload = bytes.span().subspan(at + sizeof entry, entry.size);
        if (entry.kind == LogEntry::Kind::string) {
            if (!full) strings[entry.thread][entry.address] = text_of(payload);
            continue;
        }
        if (!full) {
            const auto logged = strings.extract(entry.thread);
            const StringReader read_string = [&](std::uint64_t address) {
                return logged && logged.mapped().contains(address) ? logged.mapped().at(address)
                                                                   : initial_string(job, address);
            };
            const std::string text = format_printf(read_string(entry.address), payload, read_string);
            full = capture.printf_text.size() + text.size() > limits::printf_bytes;
            if (!full) capture.printf_text += text;
        }
        capture.printf_calls_dropped += full;
    }
}

}  // namespace gridlens::gpu
