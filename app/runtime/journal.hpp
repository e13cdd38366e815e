#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/executable.hpp"

namespace gridlens::runtime {

/// Keeps a program's record within bounds, however long it runs.
class Journal {
public:
    /// `keep` is how many launches of each kernel keep their captures.
    Journal(ProgramRecord& record, Executable& executable, std::uint32_t keep)
        : record_(record), executable_(executable), keep_(keep) {}

    void add_event(ProgramEvent event, const stand_in::Frames& where);
    /// Returns the finding's index in the record.
    std::size_t add_finding(const std::string& kind, Severity severity, const stand_in::Frames& where,
                            const std::string& message, const HostFinding::Data& data = {});
    std::size_t add_finding(HostFinding finding);
    /// Says something once.
    void remark(const std::string& text);

    /// Whether the kernel's next launch is among its first few.
    [[nodiscard]] bool may_keep(const std::string& kernel) { return kept_[kernel].launches < keep_; }
    /// Whether this launch's capture should be kept: the first few of a kernel are, the first with a fault, and any
    /// that is `suspect`.
    [[nodiscard]] bool keeps(const Capture& capture, bool suspect);

    /// "main.cu:12".
    [[nodiscard]] std::string line_words(const stand_in::Frames& where);

    /// Looks up the events' lines, and says what was left out.
    void finish();

private:
    struct Kept {
        std::uint64_t launches = 0;
        bool with_fault = false;
    };

    ProgramRecord& record_;
    Executable& executable_;
    std::uint32_t keep_;
    std::vector<stand_in::Frames> event_stacks_;
    std::map<std::string, Kept> kept_;  ///< By kernel.
    std::uint64_t kept_bytes_ = 0, launches_dropped_ = 0, events_dropped_ = 0;
};

}  // namespace gridlens::runtime
