#pragma once

#include <span>
#include <string>

#include "ptx/module.hpp"

// Device functions that the probes bring along.
namespace gridlens::gpu {

inline constexpr const char* log_helper = "__gridlens_log";
inline constexpr const char* assert_helper = "__gridlens_assert";
inline constexpr const char* fault_helper = "__gridlens_fault";

/// A helper's generic loads are of the kernel's addresses: a bad one gives 0 and clears %gl_found, and is no fault.
/// Its other accesses are the probes' own.
[[nodiscard]] bool is_helper(const ptx::Function& function);

/// Points the calls of vprintf and __assertfail at helpers, and adds those.
void replace_driver_calls(ptx::Module& module);

/// The definition of fault_helper(site, detail, thread, order, is_timeout), which fills a site's FaultRecord.
[[nodiscard]] ptx::Function make_fault_helper();

/// A device string: the bytes before the first zero.
[[nodiscard]] std::string text_of(std::span<const std::byte> bytes);

/// The operand that reads the Control at a byte offset.
[[nodiscard]] std::string control_at(std::size_t offset);

}  // namespace gridlens::gpu
