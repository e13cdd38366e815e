#include "engine/kernel_call.hpp"

#include <algorithm>

#include "engine/toolchain.hpp"
#include "ptx/diagnostics.hpp"
#include "ptx/estimate.hpp"
#include "ptx/names.hpp"
#include "ptx/versions.hpp"

namespace gridlens {

KernelResources resources_of(const CompiledSource& source, const ptx::Function& entry, const std::stop_token& stop) {
    if (const auto shipped = source.shipped_resources.find(entry.name); shipped != source.shipped_resources.end())
        return shipped->second;
    const int oldest = ptx::architecture_of(source.module->target);
    try {
        const auto counted =
            toolchain::resources_of(source.ptx, entry.name, std::max(source.architecture, oldest), 0, stop);
        return counted ? *counted : ptx::estimate_resources(*source.module, entry);
    } catch (const Error& error) {
        if (source.ptx_as_written.empty()) throw;  // The PTX is the user's own.
        throw Error(ptx::in_source_lines(error.what(), source.ptx, source.name), error.subject());
    }
}

KernelCall call_of(const CompiledSource& source, const ptx::Function& entry, KernelResources resources) {
    return {.name = ptx::source_name(entry.name),
            .entry = entry.name,
            .source_name = source.name,
            .source = source.text,
            .ptx = source.ptx,
            .ptx_as_written = source.kept_as_written,
            .resources = std::move(resources)};
}

}  // namespace gridlens
