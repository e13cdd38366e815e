#pragma once

#include "runtime/session.hpp"

// Each call is carried out as it is made, which is one of the orders that streams allow. This finds `unsynchronized`:
// where another order would give another result.
namespace gridlens::runtime {

/// Reports a clash with work in another stream, and remembers the use until the host has waited for it.
void add_use(Session& session, Region& region, Use use);

/// Likewise for host code. Gives whether there was a clash; the host is then free to use that memory.
bool check_host_use(Session& session, Region& region, ByteRange bytes, bool writes);

void forget_finished_uses(Session& session);

/// Null, after a warning, where the emulator cannot tell in the time that is left for that.
[[nodiscard]] const std::vector<analysis::Footprint>* footprints_of(Session& session, PendingLaunch& launch);

}  // namespace gridlens::runtime
