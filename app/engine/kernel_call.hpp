#pragma once

#include "capture/capture.hpp"
#include "ptx/compiled_source.hpp"
#include "ptx/names.hpp"

namespace gridlens {

/// A call of one of the source's kernels, still without arguments.
[[nodiscard]] inline KernelCall call_of(const CompiledSource& source, const ptx::Function& entry) {
    return {.name = ptx::source_name(entry.name),
            .entry = entry.name,
            .source_name = source.name,
            .source = source.text,
            .ptx = source.ptx,
            .resources = source.resources.at(entry.name)};
}

}  // namespace gridlens
