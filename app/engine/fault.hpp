#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/job.hpp"

namespace gridlens {

/// What a guard caught at one place. Where several threads were caught, it describes the lowest-numbered one's first.
struct Fault {
    enum class Access { load, store, atomic };

    /// out_of_bounds, misaligned, assertion (a trap too) or timeout. An access that is both outside and misaligned is
    /// out_of_bounds.
    FindingKind kind = FindingKind::out_of_bounds;
    int line = 0;
    std::uint64_t count = 1;
    ThreadNumber thread;

    // For an access:
    Access access = Access::load;
    ptx::Space space = ptx::Space::global;  ///< Never generic.
    std::uint32_t size = 0;                 ///< 0 where a call or alloca found no room on the stack.
    /// Global and constant: the address. Shared and local: the signed offset from the start of `variable`.
    std::uint64_t address = 0;
    std::string variable;             ///< Shared and local: the PTX name of the nearest variable, if known.
    std::uint64_t variable_size = 0;  ///< Its bytes.

    /// What is missing, where it is not only the bytes. For a block, `address` is its rank in the cluster.
    enum class Lack { nothing, texture, block, running_block };
    Lack lack = Lack::nothing;

    std::string condition;  ///< For an assertion, its text; empty for a trap.
    bool deadlock = false;  ///< For a timeout: the threads wait for each other, so no time would have been enough.
};

/// Merges faults by kind and line and puts them in words. A timeout gives one finding, on its lowest thread's line.
[[nodiscard]] std::vector<Finding> describe_faults(std::vector<Fault> faults, const Job& job);

}  // namespace gridlens
