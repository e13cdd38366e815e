#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "capture/capture.hpp"
#include "core/byte_ranges.hpp"
#include "engine/address_space.hpp"
#include "ptx/module.hpp"

namespace gridlens {

/// A buffer argument, or a module's .global or .const variable.
struct Allocation {
    std::string name;
    std::uint64_t address = 0;  ///< address_space::base_of a slot of its own.
    Layout layout;              ///< Covers the contents exactly.
    /// Engines never write these, and may keep a copy for as long as the same storage comes back.
    Array<std::byte> contents;
    ValueRange range;       ///< Of the contents.
    std::string symbol;     ///< A variable's name in the PTX; empty for an argument.
    bool constant = false;  ///< In the constant space; the kernel cannot write it.
    /// The compiler's own, such as a string or a table of the maths library. It is left out of the capture, and
    /// reading it does not make a thread working.
    bool internal = false;

    ByteRanges unset;                        ///< What a program allocated and has not set. It holds zeros.
    bool in_parts = false;                   ///< The program's other launches of this kernel write other parts of it.
    std::uint32_t pitch = 0, row_bytes = 0;  ///< From cudaMallocPitch; the rest of each pitch is padding.
};

/// Everything an engine needs for one launch, which has passed check_launch and admit.
struct Job {
    /// Engines may keep what they derive from a module for as long as the same one comes back.
    std::shared_ptr<const ptx::Module> module;
    KernelCall kernel;
    Launch launch;
    std::vector<std::byte> parameters;    ///< Laid out by ptx::parameter_offsets.
    std::vector<Allocation> allocations;  ///< With one for each .global and .const variable; see bind_variables.
    /// On the GPU, for the whole launch; on the emulator, the time in which no block finishes.
    double time_limit_s = 10;

    bool of_program = false;        ///< Host code chose its sizes, and could have raised the device's limits.
    std::uint32_t stack_bytes = 0;  ///< What a recursion may take on the emulator; 0 for all that the hardware has.
    DeviceHeap heap;
    /// Without records, a capture has only the buffers' contents, the printed text, the faults and the duration. Such
    /// a launch may be past the limits on threads and elements.
    bool is_recorded = true;
    bool is_patient = false;  ///< On the emulator, a block that reaches new memory has its time limit start again.
    std::uint32_t times = 1;  ///< Without records, a GPU can run it several times in a row, under one deadline.

    [[nodiscard]] const ptx::Function& entry() const;
    /// The allocation whose slot holds the address, inside its bounds or not; null if there is none.
    [[nodiscard]] const Allocation* allocation_near(std::uint64_t address) const;
    /// That of a variable, by its name in the PTX; null if there is none.
    [[nodiscard]] const Allocation* allocation_of(std::string_view symbol) const;
    /// What %envreg1 and %envreg2 hold: 0 unless the launch is cooperative.
    [[nodiscard]] std::uint64_t grid_counter() const;
    [[nodiscard]] bool fits_a_capture() const;
};

/// Fills in the names of the headers that the finding's lines are in, where the module has them.
void name_headers(Finding& finding, const ptx::Module& module);

/// check_resources for a job. An estimate is no reason to refuse a launch, so it is lowered to what the block allows.
void admit(Job& job, const Device& device);

/// Gives each .global and .const variable that has no allocation yet one in a free slot, with its initial value.
/// Enters the job's surfaces in their table.
void bind_variables(Job& job);

[[nodiscard]] Occupancy occupancy_of(const Job& job, const Device& device);

/// A capture with all that follows from the job alone: a buffer for each allocation that is not internal, in order,
/// with `after` the same as `before`. The engine adds what happened.
[[nodiscard]] Capture begin_capture(const Job& job, EngineKind engine, const Device& device);

}  // namespace gridlens
