#pragma once

#include <span>
#include <vector>

#include "engine/fault.hpp"
#include "gpu/probes/tables.hpp"

namespace gridlens::gpu {

/// The sites that caught something, each thread's in the order it met them. `status` holds the FaultRecords.
[[nodiscard]] std::vector<Fault> read_faults(const Storage& status, std::span<const Fault> sites, const Job& job);

/// Formats the printf calls into the capture, block by block, and within a block in the order they were made.
void read_log(const Storage& log, const Status& status, const Job& job, Capture& capture);

}  // namespace gridlens::gpu
