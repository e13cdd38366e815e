#pragma once

#include "runtime/session.hpp"

// What a launch that has run shows about the host code around it.
namespace gridlens::runtime {

/// Whether a launch that would not be kept seems to read unset memory, of an allocation that its kernel has not had
/// before.
[[nodiscard]] bool may_read_unset(Session& session, const RegisteredKernel& kernel, PendingLaunch& launch);

/// Whether a launch that is not kept can go without a record of its writers: it repeats an earlier one, and is taken to
/// write what that did, or what it writes decides no finding.
[[nodiscard]] bool needs_no_records(Session& session, const RegisteredKernel& kernel, const Job& job);

/// The line of the kernel that a fault is on.
[[nodiscard]] HostLine place_of(const Job& job, const Finding& fault);

/// Follows what it sets, and holds it against unfinished work. Call it once the launch has its number.
void follow_launch(Session& session, RegisteredKernel& kernel, const Job& job, const Capture& capture,
                   const std::shared_ptr<PendingLaunch>& pending, Streams::Work work, bool kept);

/// Sets Allocation::in_parts in the kept launches. Call it when the program has ended.
void mark_buffers_in_parts(Session& session);

/// Blames the pointers that are no device pointers, for an access that was near no buffer.
void blame_pointers(Session& session, const RegisteredKernel& kernel, const Job& job, const Finding& fault);

}  // namespace gridlens::runtime
