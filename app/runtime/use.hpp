#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/footprint.hpp"
#include "runtime/streams.hpp"
#include "stand_in/protocol.hpp"

namespace gridlens::runtime {

/// An unfinished launch. Its capture has what it wrote. What it read takes a run on the emulator to learn, so that is
/// put off until it matters.
struct PendingLaunch {
    std::shared_ptr<const Job> job;  ///< Null once it has been run, or given up.
    std::uint64_t job_bytes = 0;
    std::optional<std::vector<analysis::Footprint>> footprints;
};

/// What one piece of unfinished work does to one region.
struct Use {
    Streams::Work work;
    std::string name;  ///< The kernel's or the call's.
    stand_in::Frames where{};
    ByteRanges written, read;
    ByteRanges atomic;  ///< Of those written, the ones that only atomics change.
    bool host_may_look = false;

    /// Until the use is made exact, `read` is all that the kernel might read.
    std::shared_ptr<PendingLaunch> inexact;
    std::size_t allocation = 0;  ///< In its job.
};

}  // namespace gridlens::runtime
