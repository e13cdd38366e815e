#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "ptx/module.hpp"

namespace gridlens::ptx {

struct PointerUse {
    bool loaded = false, stored = false, updated = false;  ///< The last is by atomics.
    std::string type;                                      ///< Of the first access,
    std::uint32_t vector_width = 1;                        ///< which takes so many at once.
    /// The bytes from one thread's first access to that of the next along x; empty where that cannot be told.
    std::optional<std::uint64_t> step;
    std::uint32_t accesses = 0;  ///< Instructions.
    /// Where it is a texture: the axes of its coordinates, and the channels of which the kernel takes any.
    std::uint32_t texture_rank = 0, texture_channels = 0;
    bool fetches = false;  ///< With whole coordinates, as from linear memory.
};

/// What can be told of a kernel by reading it.
struct Usage {
    int rank = 1;                     ///< 2 or 3 if it reads the y or z of its own thread or block index.
    bool tells_blocks_apart = false;  ///< It reads its block index.
    std::set<std::string> specials;   ///< The special registers that it reads, such as "%tid.x".
    bool has_dynamic_shared = false;
    /// By offset in the parameter bytes. A pointer that is only handed to other functions is missing.
    std::map<std::uint32_t, PointerUse> pointers;
    std::set<std::string> symbols;  ///< The variables that it names.

    [[nodiscard]] bool waits_for_grid() const { return specials.contains("%envreg1"); }
};

[[nodiscard]] Usage usage_of(const Module& module, const Function& entry);

}  // namespace gridlens::ptx
