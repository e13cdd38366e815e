#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/probes/survey.hpp"

namespace gridlens::gpu {

/// Most launches have no fault, so the first try has guards that cost little and only tell whether any access failed.
enum class Guards {
    quick,  ///< Trust the traced origin of an address. After one miss the thread does no more, and the run is void.
    exact,  ///< Look every address up; record and skip a bad access.
};

/// A traced pointer that has a Binding.
struct BoundPointer {
    ptx::Origin origin;
    std::uint32_t cell_shift = 0;
    std::uint32_t read_flags = 0;

    bool operator==(const BoundPointer&) const = default;
};

/// All that probed code depends on besides its Survey. No grid, block, size or scalar argument is among it.
struct Variant {
    Guards guards = Guards::exact;
    std::vector<BoundPointer> bound;                 ///< In the order of Control::bindings.
    std::map<std::string, std::uint64_t> variables;  ///< The address of each .global and .const variable.
    bool records = true;                             ///< Of threads, warps and writers.
    std::uint64_t grid_counter = 0;                  ///< As in Job.
    /// Where a recursion is held to a program's stack: the plain kernel's frames, and their limit.
    std::map<std::string, std::uint32_t> frames;
    std::uint32_t stack_bytes = 0;

    bool operator==(const Variant&) const = default;
};

/// How one job is probed.
struct Plan {
    Variant variant;
    std::vector<std::size_t> bound_allocations;  ///< For each of Variant::bound.
    /// For each allocation: its Slot::cell_shift, or empty where no store can reach it.
    std::vector<std::optional<std::uint32_t>> cell_shifts;
    /// For each allocation: the cells to a row where they are kept by columns, else 0. See CellOrder.
    std::vector<std::uint32_t> cell_columns;
};

[[nodiscard]] Plan plan_probes(const Survey& survey, const Job& job, Guards guards);

/// Slot::read_flags.
[[nodiscard]] std::uint32_t read_flags_of(const Allocation& allocation);

}  // namespace gridlens::gpu
