#include "runtime/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace gridlens::runtime {
namespace {

constexpr std::size_t most_events = 1000;
constexpr std::uint64_t most_kept_bytes = 2ULL << 30;

std::uint64_t bytes_of(const Capture& capture) {
    std::uint64_t bytes =
        capture.threads.size() * sizeof(ThreadRecord) + capture.printf_text.size() + capture.kernel.ptx.size();
    for (const CapturedBuffer& buffer : capture.buffers) {
        bytes += buffer.layout.bytes() * (buffer.writes.written > 0 ? 2 : 1) + buffer.writers.size() * sizeof(Writer);
    }
    return bytes;
}

}  // namespace

void Journal::add_event(ProgramEvent event, const stand_in::Frames& where) {
    std::vector<ProgramEvent>& events = record_.events;
    const bool repeats = !events.empty() && where == event_stacks_.back() && !event.launch && !events.back().launch &&
                         event.name == events.back().name && event.detail == events.back().detail &&
                         event.failed == events.back().failed;
    if (repeats) {
        ++events.back().repeats;
    } else if (events.size() < most_events || event.launch) {
        events.push_back(std::move(event));
        event_stacks_.push_back(where);
    } else {
        ++events_dropped_;
    }
}

std::size_t Journal::add_finding(const std::string& kind, Severity severity, const stand_in::Frames& where,
                                 const std::string& message, const HostFinding::Data& data) {
    return add_finding({kind, severity, executable_.lines_of({&where, 1}).front(), 1, message, data});
}

std::size_t Journal::add_finding(HostFinding finding) {
    std::vector<HostFinding>& findings = record_.findings;
    const auto same = std::ranges::find_if(findings, [&](const HostFinding& old) {
        return old.kind == finding.kind && old.place.line == finding.place.line && old.place.file == finding.place.file;
    });
    const std::size_t index = same - findings.begin();
    if (same == findings.end()) {
        findings.push_back(std::move(finding));
    } else {
        ++same->count;
    }
    return index;
}

void Journal::remark(const std::string& text) {
    if (std::ranges::count(record_.remarks, text) == 0) record_.remarks.push_back(text);
}

bool Journal::keeps(const Capture& capture, bool suspect) {
    Kept& kept = kept_[capture.kernel.name];
    const bool first_fault = !capture.faults.empty() && !std::exchange(kept.with_fault, true);
    const bool has_room = kept_bytes_ == 0 || kept_bytes_ + bytes_of(capture) <= most_kept_bytes;
    if (!first_fault && ((kept.launches >= keep_ && !suspect) || !has_room)) {
        ++launches_dropped_;
        return false;
    }
    ++kept.launches;
    kept_bytes_ += bytes_of(capture);
    return true;
}

std::string Journal::line_words(const stand_in::Frames& where) {
    const HostLine place = executable_.lines_of({&where, 1}).front();
    return fmt::format("{}:{}", place.file, place.line);
}

void Journal::finish() {
    const std::vector<HostLine> lines = executable_.lines_of(event_stacks_);
    for (std::size_t i = 0; i < lines.size(); ++i) record_.events[i].place = lines[i];
    if (launches_dropped_ > 0) {
        remark(fmt::format(
            "Captures are kept for the first {} of each kernel's launches, up to 2 GiB in all, and for its first "
            "with a fault; the other {} ran under the guards only. --keep sets the number.",
            keep_, with_commas(launches_dropped_)));
    }
    if (events_dropped_ > 0) remark(fmt::format("The list leaves out the last {}.", counted(events_dropped_, "call")));
}

}  // namespace gridlens::runtime
