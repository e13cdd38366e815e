#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/analysis.hpp"
#include "engine/job.hpp"
#include "ptx/compiled_source.hpp"

namespace gridlens {

/// A line of a program's host code. Line 0 is unknown.
struct HostLine {
    std::string file;
    int line = 0;
    std::string text;
};

/// One of a program's launches, with all that is needed to run it again.
struct RecordedLaunch {
    std::uint64_t number = 0;  ///< From 1.
    std::shared_ptr<const CompiledSource> source;
    std::vector<ptx::Parameter> parameters;
    std::shared_ptr<const Job> job;
    std::shared_ptr<const Capture> capture;
    std::shared_ptr<const Analysis> saved_analysis;  ///< Only from a file, which holds no source and no job.
};

struct ProgramEvent {
    enum class Kind { allocate, to_device, to_host, on_device, launch, synchronize, release };

    Kind kind = Kind::allocate;
    std::string name;    ///< The call's, or the kernel's.
    std::string detail;  ///< "4,000 bytes", "5 × 4 blocks of 16 × 16".
    HostLine place;
    std::uint64_t repeats = 1;  ///< Calls in a row from the same place are one event.
    bool failed = false;
    std::shared_ptr<const RecordedLaunch> launch;  ///< Null for a launch that was not kept or could not start.
};

/// A mistake in host code. All of one kind at one place are one finding.
struct HostFinding {
    std::string kind;  ///< "impossible-launch", "host-pointer", "bad-copy", "use-after-free", …
    Severity severity = Severity::error;
    HostLine place;
    std::uint64_t count = 1;
    std::string message;

    /// The data concerned, where a launch had it.
    struct Data {
        std::uint64_t launch = 0;  ///< Its number; 0 for none.
        std::string buffer;
        std::uint64_t byte = 0;
    };
    Data data;
};

/// A copy, a kernel or a wait of the host's, at the time that the model gives it.
struct StreamSpan {
    struct Share {
        std::uint64_t until_ns = 0;
        std::uint32_t thousandths = 0;  ///< Of the room on all SMs.
    };

    ProgramEvent::Kind kind = ProgramEvent::Kind::launch;
    std::string name;
    std::uint32_t lane = 0;
    std::uint64_t asked_ns = 0, start_ns = 0, end_ns = 0;
    std::uint64_t launch = 0;   ///< A kernel's number,
    std::vector<Share> shares;  ///< and what it has from its start on.
};

/// What a whole program did.
struct ProgramRecord {
    EngineKind engine = EngineKind::emulator;
    Device device;
    std::vector<ProgramEvent> events;
    std::uint64_t launches = 0;
    std::uint64_t moved_to_emulator = 0;  ///< Of those, the ones that the GPU could not take.
    std::vector<std::string> lanes;       ///< The host's, then the streams'. A recording of 0.1.0 has none.
    std::vector<StreamSpan> spans;
    std::uint64_t spans_dropped = 0;
    std::vector<HostFinding> findings;
    std::vector<std::string> remarks;
    std::string output;         ///< Where it was collected rather than passed through.
    std::optional<int> status;  ///< 128 + the signal after a crash; empty if it was stopped.
    std::string stopped_by;     ///< What gridlens could not do, if that stopped it.

    [[nodiscard]] std::vector<std::shared_ptr<const RecordedLaunch>> kept_launches() const {
        std::vector<std::shared_ptr<const RecordedLaunch>> kept;
        for (const ProgramEvent& event : events) {
            if (event.launch) kept.push_back(event.launch);
        }
        return kept;
    }
};

}  // namespace gridlens
