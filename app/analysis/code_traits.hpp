#pragma once

#include <cstdint>
#include <set>

#include "engine/job.hpp"

// What the checks learn of a kernel by reading it.
namespace gridlens::analysis {

/// Null where it has none.
[[nodiscard]] const ptx::Operand* address_in(const ptx::Instruction& instruction);

/// How threads may learn of each other by way of memory, besides plain accesses.
struct Signals {
    /// Through global memory, by a volatile load or an atomic's result; or by what malloc gives.
    bool across_blocks = false;
    bool waits = false;      ///< A block may wait for another.
    bool flags = false;      ///< It swaps, or makes volatile loads of global memory: what locks and flags are made of.
    bool with_host = false;  ///< It has a fence or an atomic of the whole system's scope.
    bool has_atomics = false;
};

/// Give it optimised code: as written, every atomic's result is used.
[[nodiscard]] Signals signals_of(const Job& job);

/// The lines of loops that only another thread can end, and that wait for it with a plain load.
[[nodiscard]] std::set<int> plain_spins(const ptx::Module& module, const ptx::Function& entry);

/// The sites, as in a WarpStep, of the entry's accesses whose index comes from a value in memory.
[[nodiscard]] std::set<std::uint64_t> sites_led_by_data(const ptx::Function& entry);

}  // namespace gridlens::analysis
