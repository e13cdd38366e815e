#pragma once

#include <stop_token>

#include "capture/capture.hpp"
#include "ptx/compiled_source.hpp"

namespace gridlens {

/// Those that an example comes with, else the assembler's for this kernel alone, else an estimate.
[[nodiscard]] KernelResources resources_of(const CompiledSource& source, const ptx::Function& entry,
                                           const std::stop_token& stop = {});

/// A call of one of the source's kernels, still without arguments.
[[nodiscard]] KernelCall call_of(const CompiledSource& source, const ptx::Function& entry, KernelResources resources);

}  // namespace gridlens
