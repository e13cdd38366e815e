#pragma once

#include <optional>

#include "ptx/module.hpp"

namespace gridlens::gpu {

/// The last parameter of every function but the entry: the local address of the probes' state for this thread.
inline constexpr const char* state_parameter = "__gridlens_state";

struct IsolatedKernel {
    ptx::Module module;                 ///< The entry comes first.
    std::optional<int> recursive_call;  ///< The line of one, if there is any.
};

/// Copies the entry and what it uses, with calls arranged for the probes:
/// - printf and assert call helpers instead of the driver;
/// - a function pointer is its address_space::function_address, and a call through any other value traps;
/// - every call passes the probes' state;
/// - shared variables belong to the module, so that every function can name them all.
[[nodiscard]] IsolatedKernel isolate_kernel(const ptx::Module& original, const ptx::Function& entry);

}  // namespace gridlens::gpu
