#include "emulator/machine/log.hpp"

#include <algorithm>

namespace gridlens::emulator {

Fault* Log::find(FindingKind kind, int line) {
    const auto found =
        std::ranges::find_if(faults_, [&](const Fault& fault) { return fault.kind == kind && fault.line == line; });
    return found == faults_.end() ? nullptr : &*found;
}

void Log::add(Fault fault) {
    Fault* kept = find(fault.kind, fault.line);
    if (kept == nullptr) {
        faults_.push_back(std::move(fault));
        return;
    }
    const u64 count = kept->count + fault.count;
    if (fault.thread < kept->thread) *kept = std::move(fault);
    kept->count = count;
}

bool Log::count_if_known(FindingKind kind, int line, ThreadNumber thread) {
    Fault* kept = find(kind, line);
    if (kept == nullptr || thread < kept->thread) return false;
    ++kept->count;
    return true;
}

void Log::print(BlockNumber block, std::string_view text) {
    if (text.empty()) return;
    text_ += text;
    calls_.push_back({block, static_cast<u32>(text.size())});
}

std::vector<Fault> Log::faults_of(std::span<const Log> logs) {
    Log all;
    for (const Log& log : logs) {
        for (const Fault& fault : log.faults_) all.add(fault);
    }
    std::ranges::sort(all.faults_, {}, [](const Fault& fault) { return std::pair(fault.line, fault.kind); });
    return std::move(all.faults_);
}

Printout Log::printout_of(std::span<const Log> logs) {
    Printout printout;
    std::vector<std::pair<BlockNumber, std::string_view>> pieces;
    for (const Log& log : logs) {
        printout.calls_dropped += log.calls_dropped_;
        const char* text = log.text_.data();
        for (const Call& call : log.calls_) {
            pieces.emplace_back(call.block, std::string_view(text, call.size));
            text += call.size;
        }
    }
    std::ranges::stable_sort(pieces, {}, [](const auto& piece) { return piece.first; });
    std::size_t kept = 0;
    while (kept < pieces.size() && printout.text.size() + pieces[kept].second.size() <= limits::printf_bytes) {
        printout.text += pieces[kept++].second;
    }
    printout.calls_dropped += pieces.size() - kept;
    return printout;
}

}  // namespace gridlens::emulator
