#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/fault.hpp"
#include "ptx/origins.hpp"

namespace gridlens::gpu {

/// A load, store or atomic that a guard can check.
struct Access {
    Fault::Access kind = Fault::Access::load;
    std::uint32_t size = 0;
    std::size_t operand = 0;  ///< Which one is the address.
    /// Global stands for constant too. Generic only where the address could be in any space.
    ptx::Space space = ptx::Space::generic;
    std::optional<ptx::Origin> origin;  ///< Only one that fits `space`.
    /// The instruction makes several, of which this is the one through a pointer: a tile's, or a cp.async's load.
    bool is_part = false;
};

[[nodiscard]] std::optional<Access> access_of(const ptx::Instruction& instruction, const ptx::Origins& origins);

/// Whether the instruction reaches memory in a way that no guard knows.
[[nodiscard]] bool is_unknown_access(const ptx::Instruction& instruction);

/// How the kernel uses the addresses that come from one parameter or variable, or from none that can be told.
struct PointerUse {
    static constexpr std::uint32_t no_store = UINT32_MAX;

    std::optional<ptx::Origin> origin;
    std::uint32_t smallest_store = no_store;  ///< In bytes; atomics too.
    std::uint32_t widest = 0;                 ///< Of any access.
};

/// One kernel made ready for probes, and what follows from its code alone.
struct Survey {
    /// `entry` is one of the module's. With `heap_in_use`, any pointer may be one that an earlier kernel got from
    /// malloc.
    Survey(const ptx::Module& original, const ptx::Function& entry, bool heap_in_use = false);
    Survey(const Survey&) = delete;
    Survey& operator=(const Survey&) = delete;

    ptx::Module module;                 ///< As isolate_kernel gives it.
    std::vector<ptx::Origins> origins;  ///< For each function.
    std::vector<PointerUse> pointers;   ///< Into global and constant memory.
    std::vector<int> call_lines;        ///< The kernel's own line, then each line that calls a function.

    bool prints = false;
    bool recursive = false;
    bool samples_textures = false;
    bool reaches_cluster = false;     ///< The shared memory of other blocks.
    bool has_foreign_memory = false;  ///< From malloc, alloca or a parameter's address: no guard knows its bounds.
    bool has_unknown_access = false;  ///< So any buffer may change with no writer recorded.
    bool walks_frames = false;        ///< Some access may be to any local variable.
    std::string unguardable;          ///< Why, as "uses recursion (line 7)"; empty if all of it can be guarded.

private:
    void note(const ptx::Instruction& instruction, const ptx::Origins& traced, bool in_helper);
    void give_up(const std::string& reason, int line);
};

}  // namespace gridlens::gpu
